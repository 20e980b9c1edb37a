package timeline_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"podtimeline/watch/timeline"
)

// startErrors returns how far each run's precise start is from the runtime's record, and counts the runs without one.
func startErrors(t *testing.T, change func([]timeline.Observation) []timeline.Observation) (errs []time.Duration, unknown int) {
	eachTrace(t, func(t *testing.T, path string) {
		var tl timeline.Timeline
		for _, o := range change(read(t, path+".jsonl")) {
			tl.Apply(o)
		}
		runs := map[string]*timeline.Run{}
		for _, p := range tl.Pods {
			for _, c := range p.Containers {
				for _, r := range c.Runs.From(0) {
					runs[strings.TrimPrefix(r.ID, "containerd://")] = r
				}
			}
		}
		for _, want := range jsonLines[runtimeRun](t, path+".runs.jsonl") {
			switch got := runs[strings.TrimPrefix(want.ID, "containerd://")]; {
			case got == nil || want.Started.IsZero():
			case got.PreciseStart.IsZero():
				unknown++
			default:
				errs = append(errs, got.PreciseStart.Sub(want.Started).Abs())
			}
		}
	})
	slices.Sort(errs)
	return errs, unknown
}

func TestPreciseStartsAreTheRuntimesOwn(t *testing.T) {
	errs, unknown := startErrors(t, slices.Clone)
	within, _ := slices.BinarySearch(errs, 100*time.Millisecond)
	t.Logf("%d of %d within 100 ms, %d unknown; the median is off by %s, and the worst by %s",
		within, len(errs)+unknown, unknown, errs[len(errs)/2], errs[len(errs)-1])
	if 10*within < 9*(len(errs)+unknown) || errs[len(errs)-1] >= 300*time.Millisecond {
		t.Error("want 90% within 100 ms, and none 300 ms off")
	}
}

func TestAPreciseStartIsUnknownRatherThanWrong(t *testing.T) {
	shifted := func(by time.Duration) func([]timeline.Observation) []timeline.Observation {
		return func(all []timeline.Observation) []timeline.Observation {
			for i := range all {
				all[i].At = all[i].At.Add(by)
			}
			return all
		}
	}
	for name, change := range map[string]func([]timeline.Observation) []timeline.Observation{
		"our clock is ahead": shifted(450 * time.Millisecond), "our clock is behind": shifted(-450 * time.Millisecond),
		"a saved state": func(all []timeline.Observation) []timeline.Observation {
			return slices.Insert(shifted(400*time.Millisecond)(all), 0, timeline.Observation{Source: &timeline.Source{Saved: true}})
		},
	} {
		if errs, _ := startErrors(t, change); len(errs) < 50 || errs[len(errs)-1] >= 300*time.Millisecond {
			t.Errorf("%s: of %d starts, the worst is off by %s", name, len(errs), errs[len(errs)-1])
		}
	}
}

func TestTheBoundsOfARunHoldItsRealLength(t *testing.T) {
	const slack = 100 * time.Millisecond // of the start
	eachTrace(t, func(t *testing.T, path string) {
		var tl timeline.Timeline
		for _, o := range read(t, path+".jsonl") {
			tl.Apply(o)
		}
		for _, want := range jsonLines[runtimeRun](t, path+".runs.jsonl") {
			for _, p := range tl.Pods {
				c := p.Container(want.Container)
				if c == nil || want.Finished.IsZero() {
					continue
				}
				l, ran := c.Length(c.RunWithID("containerd://"+strings.TrimPrefix(want.ID, "containerd://"))), want.Finished.Sub(want.Started)
				if l.Most > 0 && (ran < l.Least-slack || ran > l.Most+2*slack) {
					t.Errorf("run %d of %s lasted %s, outside %+v", want.Attempt, want.Container, ran, l)
				}
			}
		}
	})
}

// Each init container of the recording sleeps for 2 s between its two lines.
func TestTenthsAreShownOnlyWhereBothEndsEarnThem(t *testing.T) {
	for _, hasLogs := range []bool{true, false} {
		var tl timeline.Timeline
		for _, o := range read(t, "../../scenarios/catalogue/init-sequence/recording-1.34.jsonl.gz") {
			if o.Log == nil || hasLogs {
				tl.Apply(o)
			}
		}
		for _, stage := range tl.Pods[0].Startup(tl.Now) {
			tenths := stage.Length.Tenths()
			seconds, _ := strconv.ParseFloat(strings.Trim(tenths, "≥≤s"), 64)
			switch isInit, isAGap := strings.HasPrefix(stage.Name, "init "), strings.HasPrefix(stage.Name, "gap "); {
			case !hasLogs && strings.ContainsAny(tenths, "≥≤"), !isInit && !isAGap && stage.Name != "app start" && tenths != "":
				t.Errorf("%s: nothing earns %q", stage.Name, tenths)
			case hasLogs && isInit && seconds != 2, hasLogs && isAGap && stage.Name != "gap before i1" && tenths == "":
				t.Errorf("%s: got %q", stage.Name, tenths)
			}
		}
	}
}
