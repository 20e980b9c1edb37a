package diagnose_test

import (
	"testing"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestDeletionStuck(t *testing.T) {
	findsNothing(t, seenWith(60, Running(0, 0), deletedAt(10)))
	finds(t, "deletion-stuck", "1m after its grace period", seenWith(100, Running(0, 0), deletedAt(10)))
	finds(t, "deletion-stuck", "unable to connect to Cilium daemon", file(t, "evidence/clear-on-warning.txt")...)
	finds(t, "deletion-stuck", "cannot stop it", file(t, "evidence/events-cannot-kill.txt")...)
	findsNothing(t, readText(t,
		"40m Warning FailedKillPod pod/a error killing pod\n5s Normal Scheduled pod/b Successfully assigned x/b to n")...)
}
