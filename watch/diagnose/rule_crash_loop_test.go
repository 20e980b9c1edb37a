package diagnose_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestCrashLoop(t *testing.T) {
	finds(t, "crash-loop", "keeps crashing: it last exited 139 (SIGSEGV) after 5s", seenWith(103, After(Ended(3, 0, 5, 139), Running(4, 100))))
	finds(t, "crash-loop", "keeps being stopped by the kubelet: Stopping container",
		Event(5, 1, "Killing", "Stopping container c"), seenWith(9, BackingOff(Ended(3, 1, 6, 0), "40s")))
	finds(t, "crash-loop", "it may have been its liveness probe", seenWith(9, Ended(3, 1, 6, 137), func(pod *corev1.Pod) {
		pod.Spec.Containers[0].LivenessProbe = &corev1.Probe{}
	}))
	findsNothing(t, seenWith(900, After(Ended(3, 0, 5, 1), Running(4, 100))))
	findsNothing(t, savedFile, seenWith(100, After(Ended(1, 0, 5, 1), Running(2, 100))))
}
