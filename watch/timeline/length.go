package timeline

import (
	"strconv"
	"time"
)

// exitBounds returns the times between which a run ended: within its finish's second, after its last line, and before the next start.
func (r *Run) exitBounds(next *Run) Span {
	if !r.Ended || r.Finished.IsZero() || r.ClockStepped() {
		return Span{}
	}
	bounds := Span{latest(r.Finished, r.PreciseStart), r.Finished.Add(time.Second)}
	if next != nil {
		bounds.To = latest(earliest(bounds.To, next.PreciseStart), bounds.From)
	}
	if r.hasALastMoment() {
		bounds.From = earliest(latest(bounds.From, r.Log.Lines[len(r.Log.Lines)-1].At), bounds.To)
	}
	return bounds
}

// hasALastMoment reports whether the run printed a line in the second in which it ended.
func (r *Run) hasALastMoment() bool {
	n := len(r.Log.Lines)
	return n > 0 && !r.Finished.IsZero() && !r.Log.Lines[n-1].At.Before(r.Finished)
}

// drawnEnd is where a run with a precise start ends on the axis: at its last line, or else after its length in whole seconds.
func (r *Run) drawnEnd(next *Run) time.Time {
	bounds := r.exitBounds(next)
	if r.PreciseStart.IsZero() || bounds.From.IsZero() {
		return r.Finished
	}
	if r.hasALastMoment() {
		return bounds.From
	}
	return earliest(r.PreciseStart.Add(r.Finished.Sub(r.Started)), bounds.To)
}

// Length is a time that is known to be between two bounds. The zero value is one that is known only in whole seconds.
type Length struct {
	Least, Most time.Duration
	// near is the bound that a line of the log gives, and so is likely to be close.
	near bound
}

type bound int

const (
	neither bound = iota
	atLeast
	atMost
)

// Tenths returns "2.0s" if the bounds are that close, "≥2.0s" or "≤1.0s" if only one is, and else nothing.
func (l Length) Tenths() string {
	const tenth, longest = 100 * time.Millisecond, 10 * time.Second
	write := func(d time.Duration) string { return strconv.FormatFloat(max(d, 0).Seconds(), 'f', 1, 64) + "s" }
	switch {
	case l.Most == 0 || l.Least >= longest:
		return ""
	case l.Most-l.Least <= tenth:
		return write((l.Least + l.Most) / 2)
	case l.near == atLeast && l.Least >= tenth:
		return "≥" + write(l.Least)
	case l.near == atMost:
		return "≤" + write(l.Most)
	}
	return ""
}

// Length returns how long run i lasted.
func (c *Container) Length(i int) Length {
	r := c.Runs.At(i)
	if r == nil {
		return Length{}
	}
	exit := r.exitBounds(c.Runs.At(i + 1))
	if r.PreciseStart.IsZero() || exit.From.IsZero() {
		return Length{}
	}
	l := Length{Least: exit.From.Sub(r.PreciseStart), Most: exit.To.Sub(r.PreciseStart)}
	if r.hasALastMoment() {
		l.near = atLeast
	}
	return l
}

// Between returns the time from one run's end to the start of another, which may be of another container.
func Between(ended, next *Run) Length {
	if ended == nil || next == nil || next.PreciseStart.IsZero() || next.Skipped > 0 {
		return Length{}
	}
	exit := ended.exitBounds(next)
	if exit.From.IsZero() || next.PreciseStart.Before(exit.From) {
		return Length{}
	}
	l := Length{Least: next.PreciseStart.Sub(exit.To), Most: next.PreciseStart.Sub(exit.From)}
	// A line that a short run printed as it began says little of when it ended.
	if ended.hasALastMoment() && ended.Finished.After(ended.Started) {
		l.near = atMost
	}
	return l
}
