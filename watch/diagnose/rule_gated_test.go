package diagnose_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestGated(t *testing.T) {
	finds(t, "gated", "example.com/quota", seenWith(1, creating, unplaced, func(pod *corev1.Pod) {
		pod.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: "example.com/quota"}}
	}))
}
