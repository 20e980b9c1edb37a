package diagnose_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestSandboxFailure(t *testing.T) {
	finds(t, "sandbox-failure", "no IP addresses available", file(t, "evidence/cause-cut.txt")...)
	finds(t, "sandbox-failure", "no free IP address", file(t, "evidence/sandbox-cause-cut.json")...)
	finds(t, "sandbox-failure", "created again", file(t, "reports/static-etcd.json")...)
}

func TestAnInitContainerThatRunsAgainInANewSandboxHasNotFailed(t *testing.T) {
	pod, again := Pod(Running(1, 606)), Ended(1, 603, 604, 0)
	again.Name = "init"
	pod.Spec.InitContainers, pod.Status.InitContainerStatuses = []corev1.Container{{Name: "init"}}, []status{again}
	tl := Fold(Event(600, 1, "SandboxChanged", "Pod sandbox changed, it will be killed and re-created."), Seen(610, pod))
	tl.Advance(At(9000))
	if f := worstOf(tl); f.Code != "" {
		t.Errorf("got %q", f.Summary)
	}
}
