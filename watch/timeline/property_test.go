package timeline_test

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"podtimeline/watch/diagnose"
	"podtimeline/watch/timeline"
	"podtimeline/watch/timeline/timelinetest"
)

func TestAnyObservationsGiveAnOrderedHistory(t *testing.T) {
	timelinetest.Check(t, func(t *rapid.T) {
		var tl timeline.Timeline
		for _, o := range timelinetest.Observations(t) {
			if p := tl.Apply(o); p != nil {
				checkPod(t, &tl, p)
			}
		}
	})
}

func checkPod(t *rapid.T, tl *timeline.Timeline, p *timeline.Pod) {
	for _, c := range p.Containers {
		checkRuns(t, tl.Now, p, c)
		if f, ok := p.Forecast(c); ok && (f.Latest.Before(f.Earliest) || c.Running()) {
			t.Fatalf("impossible forecast %+v", f)
		}
	}
	checkStartupAndFindings(t, tl, p)
}

func checkRuns(t *rapid.T, now time.Time, p *timeline.Pod, c *timeline.Container) {
	for i, r := range c.Runs.From(0) {
		if prev := c.Runs.At(i - 1); prev != nil && (!prev.Ended || r.From.Before(prev.To)) {
			t.Fatalf("run %d overlaps the one before: %v, %v", i, prev.Span, r.Span)
		}
		ran, _ := r.Ran(now)
		wait, _ := c.WaitBefore(i)
		backwards := ran < 0 || wait < 0 || r.Ended && r.To.Before(r.From)
		if backwards || r.From.Year() < 2000 || r.Ended == (r.Cause == "") {
			t.Fatalf("run %d is impossible: %+v", i, r)
		}
		diagnose.Account(p, c, r)
	}
}

func checkStartupAndFindings(t *rapid.T, tl *timeline.Timeline, p *timeline.Pod) {
	var sum time.Duration
	stages := p.Startup(tl.Now)
	for _, stage := range stages {
		if sum += stage.Took(); stage.Took() < 0 {
			t.Fatalf("negative stage %v", stage)
		}
	}
	if took, ok := p.TimeToReady(); ok && len(stages) > 0 && sum != took {
		t.Fatalf("stages %v add up to %v, not %v", stages, sum, took)
	}
	for _, f := range diagnose.Of(tl, p).Findings {
		if f.Summary == "" || f.Next.String() == "" || len(f.Next.Advice) > 77 {
			t.Fatalf("%+v needs a summary, and a next step that fits on one line", f)
		}
	}
}

func TestACloneGoesOnAlone(t *testing.T) {
	describe := func(tl *timeline.Timeline) (text string) {
		for _, p := range tl.Pods {
			text += fmt.Sprint(diagnose.Of(tl, p).Findings, tl.Shares(p), p.Events, p.Marks.Last(), tl.Gaps)
			for _, c := range p.Containers {
				for _, r := range c.Runs.From(0) {
					run := *r
					run.Spec = nil // which would print as an address
					text += fmt.Sprint(run, r.Spec, c.Holds.Last(), c.Unready.Last())
				}
			}
		}
		return text
	}
	timelinetest.Check(t, func(t *rapid.T) {
		observations := timelinetest.Observations(t)
		cut := rapid.IntRange(0, len(observations)).Draw(t, "cut")
		original := timelinetest.Fold(observations[:cut]...)
		before, clone := describe(original), original.Clone()
		for _, o := range observations[cut:] {
			clone.Apply(o)
		}
		if describe(original) != before || describe(clone) != describe(timelinetest.Fold(observations...)) {
			t.Fatal("the clone changed the original, or differs from a plain fold")
		}
	})
}
