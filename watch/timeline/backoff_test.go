package timeline_test

import (
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

func nextWait(tl *timeline.Timeline) timeline.BackOff {
	f, _ := tl.Pods[0].Forecast(tl.Pods[0].Containers[0])
	return f.BackOff
}

func TestOnlyAResizeThatIsGrantedResetsTheBackOff(t *testing.T) {
	resized := func(asked, granted string) *corev1.Pod {
		limited := func(memory string) corev1.ResourceRequirements {
			return corev1.ResourceRequirements{Limits: corev1.ResourceList{"memory": resource.MustParse(memory)}}
		}
		pod := Pod(BackingOff(Ended(4, 0, 5, 1), "1m20s"))
		pod.Spec.Containers[0].Resources, pod.Status.ContainerStatuses[0].Resources = limited(asked), new(limited(granted))
		return pod
	}
	tl := Fold(Seen(6, resized("1Gi", "1Gi")), Seen(10, resized("9Gi", "1Gi")))
	if got := nextWait(tl); got.Wait != 80*time.Second {
		t.Errorf("deferred: %+v", got)
	}
	if tl.Apply(Seen(20, resized("9Gi", "9Gi"))); nextWait(tl).Wait != 0 {
		t.Errorf("granted: %+v", nextWait(tl))
	}
}

func TestRestartingAllContainersHasNoBackOff(t *testing.T) {
	var tl timeline.Timeline
	for run := range 4 {
		pod := Pod(Ended(run, 5*run, 5*run+2, 42))
		pod.Spec.Containers[0].RestartPolicyRules = []corev1.ContainerRestartRule{{
			Action:    corev1.ContainerRestartRuleActionRestartAllContainers,
			ExitCodes: &corev1.ContainerRestartRuleOnExitCodes{Operator: corev1.ContainerRestartRuleOnExitCodesOpIn, Values: []int32{42}},
		}}
		if tl.Apply(Seen(5*run+2, pod)); nextWait(&tl) != (timeline.BackOff{Basis: timeline.Inferred}) {
			t.Errorf("after run %d: %+v", run, nextWait(&tl))
		}
	}
}

// KEP-4603 gives the steps: 1, 2, 4, 8, 16, 32 and then 60 s.
func TestTheReducedDecayIsCappedAtAMinute(t *testing.T) {
	tl, at := Fold(Seen(1, Pod(Ended(0, 0, 1, 1)))), 1
	for i, wait := range []int{1, 2, 4, 8, 16, 32} {
		tl.Apply(Seen(at+1, Pod(BackingOff(Ended(i+1, at, at+1, 1), fmt.Sprint(wait, "s")))))
		at += 1 + wait
	}
	if tl.Apply(Seen(at+1, Pod(Ended(7, at, at+1, 1)))); nextWait(tl).Wait != time.Minute {
		t.Errorf("got %+v", nextWait(tl))
	}
}

func TestDeletingAMirrorPodStopsNothing(t *testing.T) {
	pod := Pod(Running(0, 0))
	pod.Annotations = map[string]string{corev1.MirrorPodAnnotationKey: "own"}
	pod.DeletionTimestamp, pod.DeletionGracePeriodSeconds = new(Stamp(40)), new(int64(30))
	p := Fold(Seen(10, pod), timeline.Observation{At: At(11), Type: timeline.Deleted, Pod: pod}).Pods[0]
	if _, isStopping := p.Deletion(p.Containers[0]); isStopping || !p.Deleted() || p.Containers[0].LastEnded() != nil {
		t.Errorf("got %+v", p.Containers[0].LastEnded())
	}
}
