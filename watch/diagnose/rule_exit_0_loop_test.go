package diagnose_test

import (
	"testing"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestExit0Loop(t *testing.T) {
	finds(t, "exit-0-loop", "restarts even a success", seenWith(9, Ended(2, 5, 6, 0)))
	findsNothing(t, seenWith(9, Ended(0, 5, 6, 0), neverRestarted))
}
