package timeline_test

import (
	"slices"
	"testing"
	"time"

	"podtimeline/watch/timeline"
	"podtimeline/watch/timeline/timelinetest"
)

// The trace's status turns to ErrImagePull eight times. Its events stop after the fifth.
func TestPullsAreCountedFromTheStatusToo(t *testing.T) {
	all := read(t, testdata+"traces/v1.34/image-pull-long.jsonl")
	eventsLate := slices.Clone(all)
	slices.SortStableFunc(eventsLate, func(a, b timeline.Observation) int {
		arrival := func(o timeline.Observation) time.Time {
			if o.Event != nil {
				return o.At.Add(time.Second)
			}
			return o.At
		}
		return arrival(a).Compare(arrival(b))
	})
	for name, c := range map[string]struct {
		seen  stream
		dated int
	}{
		"as it came":         {all, 5},
		"with events behind": {eventsLate, 5},
		"without events":     {slices.DeleteFunc(slices.Clone(all), func(o timeline.Observation) bool { return o.Event != nil }), 0},
	} {
		tl := foldWithNoPullOverdue(t, c.seen)
		pulls := &tl.Pods[0].Containers[0].Pulls
		for i, pull := range pulls.From(0) {
			if pulls.Len() != 8 || pull.Number != i+1 || pull.AtLeast || pull.Approximate != (i >= c.dated) {
				t.Errorf("%s: pull %d of %d is %+v", name, i+1, pulls.Len(), *pull)
			}
		}
	}
}

func foldWithNoPullOverdue(t *testing.T, seen stream) *timeline.Timeline {
	t.Helper()
	var tl timeline.Timeline
	for _, o := range seen {
		p := tl.Apply(o)
		if p == nil {
			continue
		}
		if f, ok := p.Forecast(p.Containers[0]); ok && (tl.Now.After(f.Latest.Add(timeline.PullLag)) || f.BackOff.Basis == timeline.NoBasis) {
			t.Fatalf("at %v the next pull is %+v", tl.Now, f)
		}
	}
	return &tl
}

func TestAfterALateAttachTheNextPullIsNotOverdue(t *testing.T) {
	tl := timelinetest.Fold(attachedAfter(read(t, testdata+"traces/v1.34/image-pull-long.jsonl"))...)
	p := tl.Pods[0]
	if f, ok := p.Forecast(p.Containers[0]); !ok || f.BackOff.Basis != timeline.NoBasis || f.Latest.Before(tl.Now) {
		t.Errorf("got %+v", f)
	}
}
