package timeline

import (
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// The status cuts times to the second. But an event's name ends in the nanosecond of its first occurrence
// (client-go's tools/record/event.go), and the kubelet makes a Started event within about this long of the start.
const startedLag = 40 * time.Millisecond

// bornAt reads the time in an event's name, on its source's clock, if that agrees with the event's own.
func bornAt(e *corev1.Event) time.Time {
	nanoseconds, err := strconv.ParseInt(e.Name[strings.LastIndexByte(e.Name, '.')+1:], 16, 64)
	born := time.Unix(0, nanoseconds).UTC()
	if err != nil || !born.Truncate(time.Second).Equal(e.FirstTimestamp.Time) {
		return time.Time{}
	}
	return born
}

// delay is the least time that the kubelet's events have taken to arrive, with any difference between its clock and ours.
type delay struct {
	least time.Duration
	known bool
}

// timeEvent notes the starts that a new state of one of the kubelet's events dates finely.
// A repeat only raises the count, so it is dated by its arrival, if that was watched.
func (p *Pod) timeEvent(e sightedEvent, dated []occurrence, now time.Time) {
	const mostDelay = 2 * time.Second
	if len(dated) == 0 || p.Container(dated[0].Container) == nil {
		return
	}
	born, isFirst := bornAt(e.Event), dated[0].Count == 1
	if late := now.Sub(born); e.watched && e.Count == 1 && born.After(p.Seen) && late.Abs() < mostDelay {
		if !p.delay.known || late < p.delay.least {
			p.delay = delay{late, true}
		}
	}
	c := p.Container(dated[0].Container)
	if e.Reason != "Started" {
		return
	}
	if isFirst && !born.IsZero() {
		c.addStart(start{born, 1})
	}
	// The second that the event itself gives rules out one that was held up for long.
	at := now.Add(-p.delay.least)
	sinceItsSecond := at.Sub(e.LastTimestamp.Time)
	if e.watched && e.Count > 1 && p.delay.known && sinceItsSecond > -startedLag && sinceItsSecond < time.Second+startedLag {
		c.addStart(start{at, int(e.Count)})
	}
}

// start is one occurrence of a Started event.
type start struct {
	at    time.Time
	count int
}

func (c *Container) addStart(s start) {
	if c.starts = append(c.starts, s); len(c.starts) > recentRuns {
		c.starts = slices.Delete(c.starts, 0, 1)
	}
}

// preciseStartOf returns the time of the event that fits run i's second. No line of its log can be earlier.
func (c *Container) preciseStartOf(i int) time.Time {
	r, prev := c.Runs.At(i), c.Runs.At(i-1)
	if r.Started.IsZero() {
		return time.Time{}
	}
	// A run and its immediate restart can share a second, and then only the count tells their events apart.
	followsAWait := prev != nil && prev.Number == r.Number-1 && r.Started.Sub(prev.attempted()) > time.Second
	last, start := r.Started.Add(time.Second-time.Millisecond), r.PreciseStart
	for _, s := range c.starts {
		isInItsSecond := s.at.After(r.Started.Add(-startedLag)) && s.at.Before(last.Add(startedLag))
		if start.IsZero() && isInItsSecond && (s.count == r.Number+1 || followsAWait) {
			start = earliest(latest(s.at, r.Started), last)
		}
	}
	if len(r.Log.Lines) == 0 || r.Log.Lines[0].At.Before(r.Started) {
		return start
	}
	// A first line that comes early in the second leaves the start little room.
	first := r.Log.Lines[0].At
	if start.IsZero() && first.Sub(r.Started) > 2*startedLag {
		return start
	}
	return earliest(start, first)
}

// firstSecond is the run's start for comparing with other times in whole seconds.
func (r *Run) firstSecond() time.Time {
	if r.PreciseStart.IsZero() {
		return r.From
	}
	return r.From.Truncate(time.Second)
}

// runInSecond is RunAt for a time that may have been cut to the second.
func (c *Container) runInSecond(at time.Time) int {
	return c.Runs.Search(func(r *Run) bool { return r.firstSecond().After(at) }) - 1
}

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
	// A precise start is itself a little late, which makes a run shorter and the wait before it longer.
	case l.near == atLeast && l.Least >= tenth:
		return "≥" + write((l.Least + startedLag).Truncate(tenth))
	case l.near == atMost:
		return "≤" + write((l.Most - startedLag/4 + tenth).Truncate(tenth))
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
