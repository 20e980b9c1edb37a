package recording

import (
	"errors"
	"sort"
	"time"

	"podtimeline/watch/timeline"
)

// checkpointEvery is the least number of observations between two checkpoints,
// and so about the most that a seek folds again.
const checkpointEvery = 128

// Tape holds a whole recording and gives the timeline as it stood at any moment.
// The zero value is ready to use.
type Tape struct {
	Journal Journal
	// Whole is the timeline at the end of the tape.
	Whole timeline.Timeline

	times       []int64 // of each observation, in nanoseconds and in order
	checkpoints []*timeline.Timeline
}

// Add appends an observation and returns the pod it concerns, if any.
func (t *Tape) Add(o timeline.Observation) (*timeline.Pod, error) {
	// A checkpoint costs in proportion to the pods, so more pods get fewer.
	if n := len(t.checkpoints); n == 0 || len(t.times)-t.checkpoints[n-1].Applied() >= checkpointEvery+8*len(t.Whole.Pods) {
		t.checkpoints = append(t.checkpoints, t.Whole.Clone())
	}
	if err := t.Journal.Add(o); err != nil {
		return nil, err
	}
	if t.Journal.trimmed() {
		return nil, errors.New("it is too long to play on screen: use --for to open its start, or -o text, json or svg for all of it")
	}
	p := t.Whole.Apply(o)
	t.times = append(t.times, t.Whole.Now.UnixNano())
	return p, nil
}

// Seek returns the timeline at a moment. It moves from, which may be nil, on to
// that moment when that is quicker than going back to a checkpoint.
func (t *Tape) Seek(from *timeline.Timeline, at time.Time) (*timeline.Timeline, error) {
	count := sort.Search(len(t.times), func(i int) bool { return t.times[i] > at.UnixNano() })
	n := sort.Search(len(t.checkpoints), func(n int) bool { return t.checkpoints[n].Applied() > count }) - 1
	if n < 0 {
		return &timeline.Timeline{}, nil
	}
	if from == nil || from.Now.After(at) || from.Applied() < t.checkpoints[n].Applied() {
		from = t.checkpoints[n].Clone()
	}
	for from.Applied() < count {
		o, err := t.Journal.At(from.Applied())
		if err != nil {
			return from, err
		}
		from.Apply(o)
	}
	from.Advance(at)
	return from, nil
}
