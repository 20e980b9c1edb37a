package diagnose_test

import (
	"testing"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestGraceKill(t *testing.T) {
	finds(t, "grace-kill", "Handle SIGTERM", seenWith(41, Ended(0, 0, 40, 137), deletedAt(10)))
	finds(t, "grace-kill", "Handle SIGUSR1", file(t, "evidence/stop-signal.json")...)
	findsNothing(t, seenWith(12, Ended(0, 0, 11, 143), deletedAt(10)))
}
