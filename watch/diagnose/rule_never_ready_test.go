package diagnose_test

import (
	"testing"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestNeverReady(t *testing.T) {
	findsNothing(t, seenWith(3, Running(0, 0), unready))
	finds(t, "never-ready", "has run for 30s without passing its readiness probe", seenWith(0, Running(0, 0), unready), until(30))
	findsNothing(t, seenWith(0, Running(0, 0), unready), Event(5, 3, "Unhealthy", "Readiness probe failed: 503"))
	finds(t, "never-ready", "readiness probe: 503", seenWith(0, Running(0, 0), unready), Event(15, 3, "Unhealthy",
		"Readiness probe failed: 503"))
}
