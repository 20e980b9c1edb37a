package diagnose_test

import (
	"testing"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestRuntimeLost(t *testing.T) {
	finds(t, "runtime-lost", "not at fault", seenWith(100, because("Unknown", Ended(3, 0, 90, 255))))
}
