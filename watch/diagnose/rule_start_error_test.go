package diagnose_test

import (
	"testing"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestStartError(t *testing.T) {
	absent := because("StartError", Ended(0, 0, 1, 128))
	absent.State.Terminated.Message = `OCI runtime create failed: unable to start container process: exec: "/app": no such file: unknown`
	finds(t, "start-error", `cannot start: exec: "/app": no such file.`, seenWith(1, absent))
	finds(t, "start-error", "postStart", seenWith(100, Waiting(Ended(0, 0, 30, 137), "PostStartHookError", "Exec lifecycle hook failed")))
	finds(t, "start-error", "postStart", Event(5, 1, "FailedPostStartHook", "PostStartHook failed"), seenWith(9, BackingOff(Ended(3, 5, 6,
		137), "40s")))
	finds(t, "start-error", "postStart", file(t, "evidence/weaker-event.txt")...)
}
