package diagnose_test

import (
	"testing"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestStalled(t *testing.T) {
	finds(t, "stalled", "gpu.example.com", file(t, "reports/dra-no-driver.json")...)
	warning := Event(1, 1, "FailedPrepareDynamicResources", "no driver")
	findsNothing(t, seenWith(0, creating), warning, until(30))
	finds(t, "stalled", "held up by FailedPrepareDynamicResources: no driver", seenWith(0, creating), warning, until(31))
}
