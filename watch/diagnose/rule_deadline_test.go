package diagnose_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestDeadline(t *testing.T) {
	allowed := func(pod *corev1.Pod) { pod.Spec.ActiveDeadlineSeconds = new(int64(20)) }
	finds(t, "deadline", "its deadline of 20s", seenWith(22, Ended(0, 0, 21, 143), allowed, failedFor("DeadlineExceeded", "")))
	finds(t, "deadline", "its deadline.", readText(t,
		"2m Normal DeadlineExceeded pod/a Pod was active on the node longer than the specified deadline")...)
}
