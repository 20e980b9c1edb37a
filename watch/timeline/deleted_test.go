package timeline_test

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/types"

	"podtimeline/watch/diagnose"
	"podtimeline/watch/timeline"
	"podtimeline/watch/timeline/timelinetest"
)

func churn(tl *timeline.Timeline, pods int) {
	for n := range pods {
		pod := timelinetest.Pod(status{})
		pod.Name, pod.UID = fmt.Sprint("churn-", n), types.UID(fmt.Sprint(n))
		tl.Apply(timeline.Observation{Type: timeline.Deleted, Pod: pod})
	}
}

func TestAPodDeletedLongAgoIsSmallerAndReadsTheSame(t *testing.T) {
	describe := func(p *timeline.Pod) string {
		facts := []any{diagnose.Of(&timeline.Timeline{}, p).Findings, p.Startup(p.Gone), p.CreationTime()}
		for _, c := range p.Containers {
			for _, r := range c.Runs.From(0) {
				facts = append(facts, diagnose.Account(p, c, r), p.Restarts(c, r))
			}
		}
		return fmt.Sprint(facts...)
	}
	eachHistory(t, func(t *testing.T, all stream) {
		tl := timelinetest.Fold(all...)
		p := tl.Pods[len(tl.Pods)-1]
		tl.Apply(timeline.Observation{Type: timeline.Deleted, Pod: p.Object})
		want, size := describe(p), p.Object.Size()
		churn(tl, 100)
		if got := describe(p); got != want || p.Object.Size() >= size || p.Containers[0].Spec.Command != nil {
			t.Errorf("from %d to %d bytes:\ngot  %s\nwant %s", size, p.Object.Size(), got, want)
		}
	})
}

func TestTheOldestDeletedPodsGiveWay(t *testing.T) {
	tl := timelinetest.Fold(timelinetest.Seen(0, timelinetest.Pod(timelinetest.Running(0, 0))))
	churn(tl, 5010)
	if len(tl.Pods) != 5001 || tl.Names() != 5001 || tl.Pods[0].Deleted() || tl.Pods[1].Name.Name != "churn-10" || len(tl.Notes) != 1 {
		t.Errorf("got %d pods, %d names and notes %q", len(tl.Pods), tl.Names(), tl.Notes)
	}
}
