package session

import (
	"fmt"
	"io"
	"time"

	"podtimeline/scenarios"
	"podtimeline/watch/recording"
	"podtimeline/watch/timeline"
)

// Replay is a file, read as far as a Stop allows.
type Replay struct {
	Timeline *timeline.Timeline
	Guides   scenarios.Guides
	// Tape is set when the replay was made with NewPlayback.
	Tape *recording.Tape
	// Warnings say what was wrong with the file.
	Warnings []string
	SkipLogs bool

	stop Stop
	held bool
}

// NewReplay returns a replay that keeps only the result, however long the file.
func NewReplay(stop Stop) *Replay {
	return &Replay{Timeline: &timeline.Timeline{}, Guides: scenarios.Guides{}, stop: stop}
}

// NewPlayback returns a replay that keeps a tape to seek in.
func NewPlayback(stop Stop) *Replay {
	r := NewReplay(stop)
	r.Tape = &recording.Tape{}
	r.Timeline = &r.Tape.Whole
	return r
}

// Read folds in the file.
func (r *Replay) Read(in io.Reader, each Each) error {
	t := r.Timeline
	var failure error
	var heldAt time.Time
	apply := func(o timeline.Observation) bool {
		var p *timeline.Pod
		if r.Tape == nil {
			p = t.Apply(o)
		} else if p, failure = r.Tape.Add(o); failure != nil {
			return false
		}
		r.Guides.Update(t, p)
		failure = each(o, p)
		return failure == nil
	}
	warnings, err := recording.Read(in, func(o timeline.Observation) bool {
		if end := t.Start.Add(r.stop.For); r.stop.For > 0 && t.Applied() > 0 && o.At.After(end) {
			apply(timeline.Observation{At: end, Type: timeline.Ended})
			return false
		}
		// The pods of one list are judged together, once time has moved on.
		if !r.held && o.At.Sub(t.Now) > listSpread(t) && r.stop.Until.holds(t) {
			r.held, heldAt = true, t.Now
		}
		if r.held && (o.Pod != nil || o.At.Sub(heldAt) > drainFor) {
			return false
		}
		return r.SkipLogs && o.Log != nil || apply(o)
	})
	r.held = r.held || r.stop.Until.holds(t)
	if r.Warnings = warnings; failure != nil {
		return failure
	}
	return err
}

func listSpread(t *timeline.Timeline) time.Duration {
	if t.Source.Workload {
		return tickEvery
	}
	return 0
}

// Bounded reports whether --for or --until was given.
func (r *Replay) Bounded() bool { return r.stop != Stop{} }

// Verdict returns an UnmetError if --until did not hold.
func (r *Replay) Verdict() error {
	if r.stop.Until.given() && !r.held {
		return UnmetError{fmt.Sprintf("--until %s did not hold in the time replayed", r.stop.Until)}
	}
	return nil
}
