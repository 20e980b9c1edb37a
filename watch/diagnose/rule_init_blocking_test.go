package diagnose_test

import (
	"testing"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestInitBlocking(t *testing.T) {
	findsNothing(t, seenWith(59, creating, withInit(Running(0, 0))))
	finds(t, "init-blocking", "has run for 2m, and the app waits", seenWith(120, creating, withInit(Running(0, 0))))
	finds(t, "init-blocking", "was still running", savedFile, seenWith(1, creating, withInit(Running(0, 0))))
}
