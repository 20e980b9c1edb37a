package timeline_test

import (
	"cmp"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

// offBy returns a real kubelet's trace as it would be from a node whose clock is off.
func offBy(t *testing.T, trace string, ahead time.Duration) stream {
	t.Helper()
	all := read(t, testdata+"traces/"+trace)
	move := func(times ...*metav1.Time) {
		for _, at := range times {
			at.Time = at.Add(ahead)
		}
	}
	for _, o := range all {
		if e := o.Event; e != nil && e.Source.Component == "kubelet" {
			move(&e.FirstTimestamp, &e.LastTimestamp)
		}
		for _, s := range timeline.Statuses(cmp.Or(o.Pod, &corev1.Pod{})) {
			move(slices.Concat(timesIn(s.State), timesIn(s.LastTerminationState))...)
		}
	}
	return all
}

func timesIn(state corev1.ContainerState) []*metav1.Time {
	switch {
	case state.Running != nil:
		return []*metav1.Time{&state.Running.StartedAt}
	case state.Terminated != nil:
		return []*metav1.Time{&state.Terminated.StartedAt, &state.Terminated.FinishedAt}
	}
	return nil
}

func TestANodesClockDoesNotMoveTheNextRestart(t *testing.T) {
	for _, ahead := range []time.Duration{time.Minute, -time.Minute, -time.Hour} {
		var right, off timeline.Timeline
		shifted, compared := offBy(t, "v1.36/crash.jsonl", ahead), false
		for i, o := range offBy(t, "v1.36/crash.jsonl", 0) {
			right.Apply(o)
			if off.Apply(shifted[i]); right.Now.Sub(right.Start) < 20*time.Second {
				continue
			}
			want, waits := right.Pods[0].Forecast(right.Pods[0].Containers[0])
			got, _ := off.Pods[0].Forecast(off.Pods[0].Containers[0])
			compared = compared || waits
			if max(got.Earliest.Sub(want.Earliest).Abs(), got.Latest.Sub(want.Latest).Abs()) > time.Second {
				t.Fatalf("%v ahead, at %v: got %+v, want %+v", ahead, right.Now, got, want)
			}
		}
		if !compared || len(off.Notes) != len(right.Notes)+1 {
			t.Errorf("%v ahead: compared %v, with the notes %q", ahead, compared, off.Notes)
		}
	}
}

func TestAStatusThatIsHeldUpIsNoClockThatIsBehind(t *testing.T) {
	tl := Fold(Seen(1, Pod(Running(0, 0))), Seen(300, Pod(Ended(0, 0, 100, 1))), Seen(300, Pod(After(Ended(0, 0, 100, 1), Running(1, 101)))))
	if r := tl.Pods[0].Containers[0].Runs.At(0); len(tl.Notes) > 0 || !r.Finished.Equal(At(100)) {
		t.Errorf("it finished at %v, with the notes %q", r.Finished, tl.Notes)
	}
}

func TestASteadyDelayIsNoClockThatIsBehind(t *testing.T) {
	var slowStarts, backlog stream
	for run := range 20 {
		at, delay := 100*run, 30*min(run, 1)
		slowStarts = append(slowStarts, Seen(at+20, Pod(Running(run, at))))
		backlog = append(backlog, Seen(at+delay, Pod(Running(run, at))), Seen(at+50+delay, Pod(Ended(run, at, at+50, 1))))
	}
	if notes := slices.Concat(Fold(slowStarts...).Notes, Fold(backlog...).Notes); len(notes) > 0 {
		t.Errorf("got %q", notes)
	}
}
