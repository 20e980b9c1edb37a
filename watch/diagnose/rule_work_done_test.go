package diagnose_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestWorkDone(t *testing.T) {
	finds(t, "work-done", "istio-proxy goes on running", file(t, "reports/job-mesh-sidecar.json")...)
}

func TestOnlyAHelperOutlivesAPodsWork(t *testing.T) {
	for name, want := range map[string]bool{"istio-proxy": true, "fluent-bit": true, "hotel-import": false, "confluent-load": false} {
		pod, other := Pod(Ended(0, 0, 2, 0)), Running(0, 0)
		other.Name, pod.Spec.RestartPolicy = name, corev1.RestartPolicyNever
		pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: name})
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, other)
		if f := worstOf(Fold(Seen(100, pod))); (f.Code == "work-done") != want {
			t.Errorf("%s: got %q", name, f.Code)
		}
	}
}
