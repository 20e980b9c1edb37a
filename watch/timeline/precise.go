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
	if c.starts = append(c.starts, s); len(c.starts) > RecentRuns {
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

// FirstSecond is the run's start for comparing with other times in whole seconds.
func (r *Run) FirstSecond() time.Time {
	if r.PreciseStart.IsZero() {
		return r.From
	}
	return r.From.Truncate(time.Second)
}

// runInSecond is RunAt for a time that may have been cut to the second.
func (c *Container) runInSecond(at time.Time) int {
	return c.Runs.Search(func(r *Run) bool { return r.FirstSecond().After(at) }) - 1
}
