package timeline_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/diagnose"
	"podtimeline/watch/saved"
	"podtimeline/watch/timeline"
	"podtimeline/watch/timeline/timelinetest"
)

const testdata = "../../testdata/"

func read(t *testing.T, path string) (observations []timeline.Observation) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		_, err = saved.Read(bytes.NewReader(data), func(o timeline.Observation) bool {
			observations = append(observations, o)
			return true
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return observations
}

func jsonLines[T any](t *testing.T, path string) (values []T) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var value T
		if err := json.Unmarshal(line, &value); err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	return values
}

func eachTrace(t *testing.T, check func(t *testing.T, path string)) {
	t.Helper()
	paths, _ := filepath.Glob(testdata + "traces/*/*.runs.jsonl")
	if len(paths) < 30 {
		t.Fatalf("found only %d traces", len(paths))
	}
	for _, path := range paths {
		path = strings.TrimSuffix(path, ".runs.jsonl")
		t.Run(strings.TrimPrefix(path, testdata+"traces/"), func(t *testing.T) { check(t, path) })
	}
}

// runtimeRun is a run as the container runtime recorded it.
type runtimeRun struct {
	UID, Container, ID string
	Attempt            int
	Started, Finished  time.Time
	ExitCode           int32
}

func TestColumnsEqualTheServersAtEveryChange(t *testing.T) {
	eachTrace(t, func(t *testing.T, path string) {
		keys := jsonLines[struct {
			Kubectl struct{ Ready, Status, Restarts string }
		}](t, path+".jsonl")
		var tl timeline.Timeline
		want := map[*timeline.Pod][]string{}
		for i, o := range read(t, path+".jsonl") {
			p, key := tl.Apply(o), keys[i].Kubectl
			if o.Pod == nil {
				continue
			}
			if c := p.Columns; c.Status != key.Status || c.Ready() != key.Ready || strconv.Itoa(c.Restarts) != strings.Fields(key.Restarts)[0] {
				t.Errorf("line %d: got %+v, want %+v", i+1, c, key)
			}
			want[p] = slices.Compact(append(want[p], key.Status))
		}
		for _, p := range tl.Pods {
			if got := statusesOf(p); !slices.Equal(got, want[p]) {
				t.Errorf("got changes %v, want %v", got, want[p])
			}
		}
	})
}

func statusesOf(p *timeline.Pod) (statuses []string) {
	for _, change := range p.Statuses.From(0) {
		statuses = append(statuses, change.Status)
	}
	return statuses
}

// runsByID fails if a run is listed twice or unseen.
func runsByID(t *testing.T, tl *timeline.Timeline) map[string]*timeline.Run {
	t.Helper()
	runs := map[string]*timeline.Run{}
	for _, p := range tl.Pods {
		for _, c := range p.Containers {
			for _, r := range c.Runs.From(0) {
				id := strings.TrimPrefix(r.ID, "containerd://")
				if runs[id] != nil || c.UnseenRuns() != 0 {
					t.Errorf("run %s is listed twice, or %d are unseen", id, c.UnseenRuns())
				}
				runs[id] = r
			}
		}
	}
	return runs
}

func near(a, b time.Time) bool {
	return a.IsZero() == b.IsZero() && a.Sub(b).Abs() <= 1500*time.Millisecond
}

func TestRunsEqualTheRuntimesRecord(t *testing.T) {
	eachTrace(t, func(t *testing.T, path string) {
		tl := timelinetest.Fold(read(t, path+".jsonl")...)
		got, traceEnding := runsByID(t, tl), tl.Now.Add(-2*time.Second)
		for _, want := range jsonLines[runtimeRun](t, path+".runs.jsonl") {
			r := got[want.ID]
			delete(got, want.ID)
			switch endWasSeen := !want.Finished.IsZero() && want.Finished.Before(traceEnding); {
			case r == nil && want.Started.After(traceEnding):
			case r == nil:
				t.Errorf("%+v is missing", want)
			case r.Number != want.Attempt || !near(r.Started, want.Started):
				t.Errorf("got run %d at %v, want %+v", r.Number, r.Started, want)
			case endWasSeen && (!near(r.Finished, want.Finished) || r.ExitCode != want.ExitCode):
				t.Errorf("got exit %d at %v, want %+v", r.ExitCode, r.Finished, want)
			}
		}
		for id := range got {
			t.Errorf("the runtime has no run %s", id)
		}
	})
}

// eachLatestRun folds a trace, and after each observation passes on each container's latest run.
func eachLatestRun(t *testing.T, path string, each func(*timeline.Pod, *timeline.Container, *timeline.Run)) {
	t.Helper()
	var tl timeline.Timeline
	for _, o := range read(t, path+".jsonl") {
		p := tl.Apply(o)
		if p == nil {
			continue
		}
		for _, c := range p.Containers {
			if r := c.Runs.Last(); r != nil {
				each(p, c, r)
			}
		}
	}
}

// nextStart returns when the runtime started the run after r, or the zero time.
func nextStart(runs []runtimeRun, p *timeline.Pod, c *timeline.Container, r *timeline.Run) time.Time {
	for _, next := range runs {
		if next.UID == string(p.Object.UID) && next.Container == c.Name && next.Attempt == r.Number+1 && !next.Started.IsZero() {
			return next.Started
		}
	}
	return time.Time{}
}

// Each trace is cut where a run is first seen to have ended, and the window then
// forecast is checked against the runtime's record of the next start.
// docs/figures.md quotes what this logs.
func TestWindowHoldsTheRealRestart(t *testing.T) {
	var hits int
	var widths []time.Duration
	eachTrace(t, func(t *testing.T, path string) {
		runs, cut := jsonLines[runtimeRun](t, path+".runs.jsonl"), map[string]bool{}
		eachLatestRun(t, path, func(p *timeline.Pod, c *timeline.Container, r *timeline.Run) {
			started := nextStart(runs, p, c, r)
			if !r.Ended || cut[r.ID] || started.IsZero() {
				return
			}
			cut[r.ID] = true
			f, ok := p.Forecast(c)
			width := f.Latest.Sub(f.Earliest)
			if widths = append(widths, width); ok && width <= 35*time.Second && !started.Before(f.Earliest) && !started.After(f.Latest) {
				hits++
				return
			}
			since := r.Finished
			t.Logf("miss: run %d waited %v; the window was %v to %v", r.Number, started.Sub(since), f.Earliest.Sub(since), f.Latest.Sub(since))
		})
	})
	slices.Sort(widths)
	total := len(widths)
	t.Logf("%d of %d restarts in their window; median width %v, widest %v", hits, total, widths[total/2], widths[total-1])
	if total < 90 || hits*100 < total*95 {
		t.Error("want 95% of at least 90")
	}
}

// The causes and findings follow from what each trace's pod was written to do.
func TestTracesAreExplained(t *testing.T) {
	for name, want := range map[string]struct {
		container string
		cause     timeline.Cause
		finding   diagnose.Code
	}{
		"crash": {"c", timeline.Exit, "crash-loop"}, "mixed": {"bad", timeline.Exit, "crash-loop"}, "never": {"c", timeline.Exit, "failed"},
		"completed-loop": {"c", timeline.Completed, "exit-0-loop"},
		"oom":            {"c", timeline.OOM, "oom"},
		"liveness":       {"c", timeline.Liveness, "probe-kill"},
		"start-error":    {"c", timeline.StartError, "start-error"},
		"evicted":        {"c", timeline.Evicted, "evicted"},
		"slow-stop":      {"c", timeline.Stopped, "grace-kill"},
		"init-deadline":  {"", timeline.Deadline, "deadline"},
		"init-never":     {"setup", timeline.Exit, "init-failing"},
		"sidecar":        {"proxy", timeline.Exit, "crash-loop"},
		"image-pull":     {finding: "image-pull"}, "init-image-pull": {finding: "image-pull"}, "missing-config": {finding: "missing-config"},
		"init-requests": {finding: "unschedulable"}, "init-requests-fit": {}, "init-sequence": {}, "init-retry": {}, "on-failure": {},
	} {
		t.Run(name, func(t *testing.T) {
			tl := timelinetest.Fold(read(t, testdata+"traces/v1.34/"+name+".jsonl")...)
			p := tl.Pods[0]
			if got := firstFinding(tl, p).Code; got != want.finding {
				t.Errorf("got finding %q, want %q", got, want.finding)
			}
			if want.cause != "" {
				checkCauses(t, cmp.Or(p.Container(want.container), p.Containers[0]), want.cause)
			}
		})
	}
}

func checkCauses(t *testing.T, c *timeline.Container, want timeline.Cause) {
	t.Helper()
	for _, r := range c.Runs.From(0) {
		if r.Ended && r.Cause != want {
			t.Errorf("run %d: got cause %q, want %q", r.Number, r.Cause, want)
		}
	}
}

func firstFinding(tl *timeline.Timeline, p *timeline.Pod) diagnose.Finding {
	return append(diagnose.Of(tl, p).Findings, diagnose.Finding{})[0]
}

// Where the kubelet later names a back-off, the one inferred at the crash must
// have been the same. One trace is from a node with a lower cap, which shows only
// in its messages.
func TestInferredBackOffIsWhatTheKubeletThenStates(t *testing.T) {
	checked := 0
	eachTrace(t, func(t *testing.T, path string) {
		inferred := map[string]time.Duration{}
		eachLatestRun(t, path, func(_ *timeline.Pod, _ *timeline.Container, r *timeline.Run) {
			guess, guessed := inferred[r.ID]
			capHasNotShown := strings.Contains(path, "max-2s") && r.Number <= 1
			switch {
			case r.BackOff.Basis == timeline.Inferred:
				inferred[r.ID] = r.BackOff.Wait
			case guessed && r.BackOff.Basis == timeline.Stated && !capHasNotShown:
				if checked++; guess != r.BackOff.Wait {
					t.Errorf("run %d: inferred %v, stated %v", r.Number, guess, r.BackOff.Wait)
				}
				delete(inferred, r.ID)
			}
		})
	})
	if checked < 50 {
		t.Errorf("only %d back-offs were checked", checked)
	}
}

func TestStartupAddsUpToTimeToReady(t *testing.T) {
	tl := timelinetest.Fold(read(t, testdata+"traces/v1.34/init-retry.jsonl")...)
	p := tl.Pods[0]
	var sum time.Duration
	for _, stage := range p.Startup(tl.Now) {
		sum += stage.Took()
	}
	ready := slices.IndexFunc(p.Object.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady })
	want := p.Object.Status.Conditions[ready].LastTransitionTime.Sub(p.Object.CreationTimestamp.Time)
	if took, ok := p.TimeToReady(); !ok || took != want || sum != want {
		t.Errorf("ready after %v, stages add up to %v, want %v", took, sum, want)
	}
	if got := p.Startup(tl.Now).Largest().Name; got != "init flaky" {
		t.Errorf("the largest stage is %q", got)
	}
}
