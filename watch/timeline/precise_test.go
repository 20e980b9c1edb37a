package timeline_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"podtimeline/watch/timeline"
)

// realRun is a run of a trace beside the runtime's record of it.
type realRun struct {
	container *timeline.Container
	index     int
	want      runtimeRun
}

// realRuns returns the runs of every trace, after a change to its observations.
func realRuns(t *testing.T, change func([]timeline.Observation) []timeline.Observation) (runs []realRun) {
	eachTrace(t, func(t *testing.T, path string) {
		var tl timeline.Timeline
		for _, o := range change(read(t, path+".jsonl")) {
			tl.Apply(o)
		}
		for _, want := range jsonLines[runtimeRun](t, path+".runs.jsonl") {
			runs = append(runs, runsWithItsID(&tl, want)...)
		}
	})
	return runs
}

func runsWithItsID(tl *timeline.Timeline, want runtimeRun) (runs []realRun) {
	id := "containerd://" + strings.TrimPrefix(want.ID, "containerd://")
	for _, p := range tl.Pods {
		if c := p.Container(want.Container); c != nil && c.RunWithID(id) >= 0 {
			runs = append(runs, realRun{c, c.RunWithID(id), want})
		}
	}
	return runs
}

// startErrors returns how far each run's precise start is from the runtime's record, and counts the runs without one.
func startErrors(t *testing.T, change func([]timeline.Observation) []timeline.Observation) (errs []time.Duration, unknown int) {
	for _, r := range realRuns(t, change) {
		switch got := r.container.Runs.At(r.index).PreciseStart; {
		case r.want.Started.IsZero():
		case got.IsZero():
			unknown++
		default:
			errs = append(errs, got.Sub(r.want.Started).Abs())
		}
	}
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
	bounded := 0
	for _, r := range realRuns(t, slices.Clone) {
		l, ran := r.container.Length(r.index), r.want.Finished.Sub(r.want.Started)
		if l.Most == 0 || r.want.Finished.IsZero() {
			continue
		}
		if bounded++; ran < l.Least-slack || ran > l.Most+2*slack {
			t.Errorf("run %s lasted %s, outside %+v", r.want.ID, ran, l)
		}
	}
	if bounded < 50 {
		t.Errorf("only %d runs have bounds", bounded)
	}
}

// tenthsOfInitSequence returns the stages that have tenths. Each init container sleeps for 2 s between its two lines.
func tenthsOfInitSequence(t *testing.T, withLogs bool) map[string]string {
	var tl timeline.Timeline
	for _, o := range read(t, "../../scenarios/catalogue/init-sequence/recording-1.34.jsonl.gz") {
		if o.Log == nil || withLogs {
			tl.Apply(o)
		}
	}
	tenths := map[string]string{}
	for _, stage := range tl.Pods[0].Startup(tl.Now) {
		if text := stage.Length.Tenths(); text != "" {
			tenths[stage.Name] = text
		}
	}
	return tenths
}

func TestTenthsAreShownOnlyWhereBothEndsEarnThem(t *testing.T) {
	tenths := tenthsOfInitSequence(t, true)
	earned := []string{"app start", "gap before i2", "gap before i3", "init i1", "init i2", "init i3"}
	if got := slices.Sorted(maps.Keys(tenths)); !slices.Equal(got, earned) {
		t.Errorf("got %q", tenths)
	}
	for _, stage := range earned[3:] {
		if strings.TrimPrefix(tenths[stage], "≥") != "2.0s" {
			t.Errorf("%s took %q", stage, tenths[stage])
		}
	}
	if tenths := tenthsOfInitSequence(t, false); len(tenths) > 0 {
		t.Errorf("without logs nothing earns %q", tenths)
	}
}

func TestAStartInTheSecondOfReadinessIsNotCutShort(t *testing.T) {
	var tl timeline.Timeline
	for _, o := range read(t, "../../scenarios/catalogue/init-retry/recording-1.36.jsonl.gz") {
		tl.Apply(o)
	}
	p := tl.Pods[0]
	stages := p.Startup(tl.Now)
	i := slices.IndexFunc(stages, func(s timeline.Stage) bool { return s.Name == "app start" })
	if started := p.Container("app").Runs.At(0).PreciseStart; started.IsZero() || !stages[i].To.Equal(started) {
		t.Errorf("the app started at %s, and its stage is %+v", started, stages[i])
	}
}
