package diagnose_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestFailed(t *testing.T) {
	finds(t, "failed", "exited 1 after 2h30m.", seenWith(9001, Ended(2, 0, 9000, 1)))
	finds(t, "failed", "will not be restarted", seenWith(9, Ended(0, 0, 5, 1), neverRestarted))
	finds(t, "failed", "restart rule", file(t, "reports/restart-all.jsonl")...)
	finds(t, "failed", "0xC0000005 (access violation)", file(t, "reports/windows-exit.jsonl")...)
	finds(t, "failed", "The pod has failed", seenWith(9, creating,
		func(pod *corev1.Pod) { pod.Status = corev1.PodStatus{Phase: corev1.PodFailed} }))
}
