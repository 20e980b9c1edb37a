package diagnose_test

import (
	"testing"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestClockStep(t *testing.T) {
	finds(t, "clock-step", "the node's clock stepped", seenWith(900, After(Ended(0, 50, 10, 1), Running(1, 60))))
}
