package diagnose_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestFinalizer(t *testing.T) {
	heldBy := func(name string) func(*corev1.Pod) { return func(pod *corev1.Pod) { pod.Finalizers = []string{name} } }
	finds(t, "finalizer", "held by finalizer example.com/hold", seenWith(12, Ended(0, 0, 11, 0), deletedAt(10), heldBy("example.com/hold")))
	findsNothing(t, seenWith(12, Running(0, 0), deletedAt(10), heldBy("example.com/hold")))
	findsNothing(t, seenWith(12, Ended(0, 0, 11, 0), deletedAt(10), heldBy("batch.kubernetes.io/job-tracking")))
}
