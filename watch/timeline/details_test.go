package timeline_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/diagnose"
	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

func TestRestartingAllContainersLosesNoRun(t *testing.T) {
	var tl timeline.Timeline
	for _, o := range read(t, testdata+"reports/restart-all.jsonl") {
		p := tl.Apply(o)
		for i := 0; p != nil && i < len(p.Containers); i++ {
			if c := p.Containers[i]; c.UnseenRuns() > 0 || c.Runs.Len() > 2 || len(diagnose.Of(&tl, p).Findings) > 1 {
				t.Errorf("at %v: %s has %d runs and %d unseen, with %+v", tl.Now, c.Name, c.Runs.Len(), c.UnseenRuns(), diagnose.Of(&tl, p).Findings)
			}
		}
	}
}

func TestACountThatWasResetMakesNoStartUpOfDays(t *testing.T) {
	const days = 3 * 24 * 3600
	pod := Pod(Running(0, days))
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: "True", LastTransitionTime: Stamp(days + 1)}}
	tl := Fold(Seen(days+60, pod))
	if took, known := tl.Pods[0].TimeToReady(); known || len(tl.Pods[0].Startup(tl.Now)) > 0 {
		t.Errorf("got %v", took)
	}
}

func TestAPodWatchedFromBirthIsKnownToHaveBeenReadyOrNot(t *testing.T) {
	eachHistory(t, func(t *testing.T, all stream) {
		var tl timeline.Timeline
		for _, o := range all {
			if p := tl.Apply(o); p != nil && p.WatchedFromBirth() {
				if _, known := p.TimeToReady(); !known && !p.NeverReady() {
					t.Fatalf("unknown at %v", tl.Now)
				}
			}
		}
	})
}
