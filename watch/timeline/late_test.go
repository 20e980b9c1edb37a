package timeline_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"podtimeline/watch/timeline"
	"podtimeline/watch/timeline/timelinetest"
)

// eachHistory checks every trace, and every recording of a real cluster that has no gap.
func eachHistory(t *testing.T, check func(*testing.T, stream)) {
	t.Helper()
	var paths []string
	for _, pattern := range []string{
		testdata + "traces/*/*.jsonl", testdata + "recordings/*", "../../scenarios/catalogue/*/recording-*",
	} {
		found, _ := filepath.Glob(pattern)
		paths = append(paths, slices.DeleteFunc(found, func(path string) bool { return strings.HasSuffix(path, ".runs.jsonl") })...)
	}
	if len(paths) < 60 {
		t.Fatalf("found only %d histories", len(paths))
	}
	for _, path := range paths {
		t.Run(strings.TrimLeft(path, "./"), func(t *testing.T) {
			t.Parallel()
			check(t, slices.DeleteFunc(read(t, path), func(o timeline.Observation) bool { return o.Log != nil }))
		})
	}
}

// attachedAfter returns what a watch is sent that begins after some observations:
// the latest state of each pod that is left, then that of each event.
func attachedAfter(past stream) stream {
	var pods, events, others stream
	replace := func(list stream, o timeline.Observation, uid func(timeline.Observation) types.UID) stream {
		list = slices.DeleteFunc(list, func(old timeline.Observation) bool { return uid(old) == uid(o) })
		if o.Type == timeline.Deleted {
			return list
		}
		return append(list, o)
	}
	for _, o := range past {
		switch o.At = past[len(past)-1].At; {
		case o.Pod != nil:
			pods = replace(pods, o, func(o timeline.Observation) types.UID { return o.Pod.UID })
		case o.Event != nil:
			events = replace(events, o, func(o timeline.Observation) types.UID { return o.Event.UID })
		default:
			others = append(others, o)
		}
	}
	return slices.Concat(others, pods, events)
}

// sleptThrough returns observations as a watch gets them that wakes at the last.
func sleptThrough(since time.Time, missed stream) stream {
	woke := missed[len(missed)-1].At
	late := slices.Concat(stream{{Type: timeline.Lost, Since: since}}, missed, stream{{Type: timeline.Resumed}})
	for i := range late {
		late[i].At = woke
	}
	return late
}

// neverContradicts compares two watches now, and after each observation that both then get.
func neverContradicts(t *testing.T, when string, early, late *timeline.Timeline, rest stream) {
	t.Helper()
	for i := 0; ; i++ {
		// A status and its events come in either order, and one alone can mislead any watch.
		if settled := i == len(rest) || rest[i].At.Sub(early.Now) > time.Second; settled {
			if found := contradictions(early, late); len(found) > 0 {
				t.Fatalf("%s, %d lines on:\n%s", when, i, strings.Join(found, "\n"))
			}
		}
		if i == len(rest) {
			return
		}
		early.Apply(rest[i])
		late.Apply(rest[i])
	}
}

func TestALateAttachNeverContradictsAnEarlyOne(t *testing.T) {
	eachHistory(t, func(t *testing.T, all stream) {
		for cut := 1; cut <= len(all); cut++ {
			early, late := timelinetest.Fold(all[:cut]...), timelinetest.Fold(attachedAfter(all[:cut])...)
			neverContradicts(t, fmt.Sprint("attached at line ", cut), early, late, all[cut:])
		}
	})
}

func TestAWatchThatSleptNeverContradictsOneThatDidNot(t *testing.T) {
	eachHistory(t, func(t *testing.T, all stream) {
		for from := 1; from < len(all); from++ {
			to := from + 1
			for to < len(all) && all[to-1].At.Sub(all[from].At) < time.Minute {
				to++
			}
			early := timelinetest.Fold(all[:to]...)
			late := timelinetest.Fold(slices.Concat(all[:from], sleptThrough(all[from-1].At, all[from:to]))...)
			neverContradicts(t, fmt.Sprintf("asleep from line %d to %d", from, to), early, late, all[to:min(to+10, len(all))])
		}
	})
}

// A minute's sleep began while the container was being created, for two seconds.
func TestASleepIsLeftOutOfTheSharesAndDatedByTheStatus(t *testing.T) {
	ended := timelinetest.Ended(0, 2, 30, 1)
	tl := timelinetest.Fold(slices.Concat(
		stream{timelinetest.Seen(0, timelinetest.Pod(timelinetest.Waiting(status{}, "ContainerCreating", "")))},
		sleptThrough(timelinetest.At(1), stream{
			timelinetest.Seen(2, timelinetest.Pod(timelinetest.Running(0, 2))),
			timelinetest.Seen(30, timelinetest.Pod(ended)),
			timelinetest.Seen(61, timelinetest.Pod(timelinetest.BackingOff(ended, "40s"))),
		}),
		stream{{At: timelinetest.At(70), Type: timeline.Ended}},
	)...)
	var got []timeline.StatusChange
	for _, change := range tl.Pods[0].Statuses.From(0) {
		got = append(got, *change)
	}
	if want := []timeline.StatusChange{
		{At: timelinetest.At(0), Status: "ContainerCreating"}, {At: timelinetest.At(2), Status: "Running"},
		{At: timelinetest.At(30), Status: "Error"}, {At: timelinetest.At(61), Status: "CrashLoopBackOff", Unseen: true},
	}; !slices.Equal(got, want) {
		t.Errorf("got changes %v", got)
	}
	if got, want := tl.Shares(tl.Pods[0]), []timeline.Share{
		{Status: "CrashLoopBackOff", Time: 9 * time.Second, Fraction: 0.9}, {Status: "ContainerCreating", Time: time.Second, Fraction: 0.1},
	}; !slices.Equal(got, want) {
		t.Errorf("got shares %v", got)
	}
}
