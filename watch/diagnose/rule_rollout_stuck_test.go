package diagnose_test

import (
	"testing"

	appsv1 "k8s.io/api/apps/v1"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestRolloutStuck(t *testing.T) {
	d := Deployment("web", 2, Template("A", "1"))
	first := SeenObject(0, ReplicaSet(d, 1, 0))
	findsNothing(t, manyPods, SeenObject(0, d), first, until(700))

	d.Status.Conditions = []appsv1.DeploymentCondition{{Type: appsv1.DeploymentProgressing, Reason: "ProgressDeadlineExceeded"}}
	finds(t, "rollout-stuck", "rev 1 is past its progress deadline, and waits for 2 pods to be created", manyPods, first, SeenObject(600, d))
	d.Generation++
	findsNothing(t, manyPods, first, SeenObject(600, d))
	d.Spec.Paused = true
	finds(t, "rollout-stuck", "kubectl rollout resume deployment/web -n default", manyPods, first, SeenObject(600, d))
}

func TestAPausedDeploymentDoesNotReorderOtherProblems(t *testing.T) {
	paused, slow := Deployment("other", 1, Template("A", "1")), Pod(Running(0, 0))
	paused.Spec.Paused, slow.Name, slow.UID = true, "slow", "slow"
	unready(slow)
	loop := Seen(100, Pod(Ended(3, 90, 91, 1)))
	finds(t, "crash-loop", "", manyPods, Seen(100, slow), loop, Log(100, 3, "FATAL cannot connect to db"), SeenObject(100, paused))
}
