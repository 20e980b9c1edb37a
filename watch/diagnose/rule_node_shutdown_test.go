package diagnose_test

import (
	"testing"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestNodeShutdown(t *testing.T) {
	finds(t, "node-shutdown", "not at fault", seenWith(100, Ended(3, 0, 90, 0), failedFor("Terminated",
		"Pod was terminated in response to imminent node shutdown.")))
}
