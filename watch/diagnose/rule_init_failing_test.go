package diagnose_test

import (
	"testing"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestInitFailing(t *testing.T) {
	finds(t, "init-failing", "Init container init exited 1 after 2s; the app cannot start", seenWith(5, creating, withInit(Ended(0, 1, 3, 1))))
	finds(t, "init-failing", "is not retried", seenWith(5, creating, withInit(Ended(0, 1, 3, 1)), neverRestarted))
	findsNothing(t, seenWith(5, creating, withInit(Ended(0, 1, 3, 0))))
}
