package diagnose_test

import (
	"testing"

	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

func TestEvicted(t *testing.T) {
	evicted := func(message string) timeline.Observation {
		return seenWith(9, Ended(0, 0, 8, 137), failedFor("Evicted", message))
	}
	finds(t, "evicted", "Node node evicted 1 pod", manyPods, evicted("The node was low on resource: memory."))
	finds(t, "evicted", "The pod was evicted: Usage of EmptyDir", manyPods, evicted("Usage of EmptyDir volume exceeds the limit"))
	finds(t, "evicted", "Preempted by pod", file(t, "evidence/events-pod-ended.txt")...)
	findsNothing(t, file(t, "evidence/events-evicted-then-back.txt")...)
}
