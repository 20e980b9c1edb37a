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

	stop   Stop
	held   bool
	heldAt time.Time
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
	warnings, err := recording.Read(in, func(o timeline.Observation) bool {
		end := t.Start.Add(r.stop.For)
		switch timeIsUp := r.stop.For > 0 && t.Applied() > 0 && o.At.After(end); {
		case timeIsUp:
			failure = r.apply(timeline.Observation{At: end, Type: timeline.Ended}, each)
			return false
		case r.stopsBefore(o):
			return false
		case r.SkipLogs && o.Log != nil:
			return true
		}
		failure = r.apply(o, each)
		return failure == nil
	})
	r.held = r.held || r.stop.Until.reached(t)
	if r.Warnings = warnings; failure != nil {
		return failure
	}
	return err
}

func (r *Replay) apply(o timeline.Observation, each Each) (err error) {
	var p *timeline.Pod
	if r.Tape == nil {
		p = r.Timeline.Apply(o)
	} else if p, err = r.Tape.Add(o); err != nil {
		return err
	}
	r.Guides.Update(r.Timeline, p)
	return each(o, p)
}

// stopsBefore reports whether --until has held, and the logs and events that belong with that have been read.
func (r *Replay) stopsBefore(o timeline.Observation) bool {
	t := r.Timeline
	// The pods of one list are judged together, once time has moved on.
	if !r.held && o.At.Sub(t.Now) > listSpread(t) && r.stop.Until.reached(t) {
		r.held, r.heldAt = true, t.Now
	}
	return r.held && (o.Pod != nil || o.At.Sub(r.heldAt) > drainFor)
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
