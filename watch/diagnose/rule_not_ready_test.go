package diagnose_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestNotReady(t *testing.T) {
	finds(t, "not-ready", "is running but fails its readiness probe", seenWith(1, Running(0, 0)), seenWith(60, Running(0, 0), unready))
	finds(t, "not-ready", "a readiness gate is not: lb", seenWith(50, Running(0, 0), func(pod *corev1.Pod) {
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: "False", Reason: "ReadinessGatesNotReady", Message: "lb"}}
	}))
	finds(t, "not-ready", "Running but it is not ready", readText(t, "NAME READY STATUS RESTARTS AGE\nweb-0 0/1 Running 0 9d")...)
}
