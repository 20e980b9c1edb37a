package report

import (
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"

	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

func TestALargeWorkloadsLastChangeIsTold(t *testing.T) {
	const pods = 1000
	seen := Rollouts(1, 1, pods)
	d := seen[len(seen)-1].Object.(*appsv1.Deployment).DeepCopy()
	d.Status.Conditions = []appsv1.DeploymentCondition{{Type: appsv1.DeploymentProgressing, Reason: "NewReplicaSetAvailable"}}
	for i, ready := range []int32{999, 120, 3, 2} {
		d.Status.ReadyReplicas, d.Status.AvailableReplicas = ready, ready
		seen = append(seen, SeenObject(pods+i+1, d))
	}
	var out strings.Builder
	var tl timeline.Timeline
	text := Text{Out: &out, Width: 100}
	for _, o := range seen {
		if err := text.Change(&tl, nil, o, tl.Apply(o)); err != nil {
			t.Fatal(err)
		}
	}
	if err := text.Summary(&tl, nil); err != nil {
		t.Fatal(err)
	}
	changes, _, _ := strings.Cut(out.String(), "\n\n")
	for _, want := range []string{"has 999 of", "has 120 of", "has 2 of"} {
		if !strings.Contains(changes, want) {
			t.Errorf("%q is not told", want)
		}
	}
	if lines := strings.Count(changes, "deployment/web0"); lines > pods/4 {
		t.Errorf("it is told in %d lines", lines)
	}
}
