package draw

import (
	"slices"
	"time"

	"podtimeline/watch/timeline"
)

const (
	day = 24 * time.Hour
	// clockAfter is the age from which times are told by the clock rather than as offsets.
	clockAfter = 2 * time.Hour
)

// scales are the times that a cell can stand for. They are round, so that history
// stays still between steps.
var scales = []time.Duration{
	100 * time.Millisecond, 200 * time.Millisecond, 250 * time.Millisecond, 500 * time.Millisecond, 750 * time.Millisecond,
	time.Second, 1500 * time.Millisecond, 2 * time.Second, 3 * time.Second, 4 * time.Second, 5 * time.Second, 6 * time.Second, 8 * time.Second,
	10 * time.Second, 12 * time.Second, 15 * time.Second, 20 * time.Second, 30 * time.Second, 40 * time.Second,
	time.Minute, 90 * time.Second, 2 * time.Minute, 3 * time.Minute, 5 * time.Minute, 10 * time.Minute, 15 * time.Minute, 20 * time.Minute, 30 * time.Minute,
	time.Hour, 2 * time.Hour, 3 * time.Hour, 6 * time.Hour, 12 * time.Hour, day, 2 * day, 5 * day, 10 * day, 30 * day, 90 * day,
}

var tickSteps = []time.Duration{
	time.Second, 2 * time.Second, 5 * time.Second, 10 * time.Second, 15 * time.Second, 30 * time.Second,
	time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, 15 * time.Minute, 30 * time.Minute,
	time.Hour, 2 * time.Hour, 3 * time.Hour, 6 * time.Hour, 12 * time.Hour, day, 2 * day, 7 * day, 30 * day, 90 * day, 360 * day, 1080 * day,
}

// Times is a way of telling times.
type Times uint8

// The ways.
const (
	ByAge Times = iota // as offsets while the origin is recent, and then by the clock
	Relative
	OnTheClock
)

// Clock tells times, as offsets from Origin or by the local clock.
type Clock struct {
	Origin, Now time.Time
	Times       Times
}

func (c Clock) wall() bool {
	return c.Times == OnTheClock || c.Times == ByAge && c.Now.Sub(c.Origin) > clockAfter
}

// Other returns the way of telling times that is not the one in use.
func (c Clock) Other() Times {
	if c.wall() {
		return Relative
	}
	return OnTheClock
}

// Tell writes a time in a few cells.
func (c Clock) Tell(at time.Time) string {
	switch offset := at.Sub(c.Origin); {
	case at.IsZero():
		return "?"
	case offset > -time.Second && offset < time.Second && !c.wall():
		return "+0s"
	case offset > 0 && !c.wall():
		return "+" + timeline.Brief(offset)
	case c.Now.Sub(at).Abs() < 20*time.Hour:
		return at.Local().Format(time.TimeOnly)
	}
	return at.Local().Format("Jan 2 15:04")
}

// Axis maps time to columns, linearly.
type Axis struct {
	Clock
	From  time.Time
	Cell  time.Duration
	Width int
}

// Fit returns the closest axis that shows from to to, with a little room after.
func Fit(clock Clock, from, to time.Time, width int) Axis {
	a := Axis{Clock: clock, Width: max(width, 1)}
	room := max(a.Width-max(a.Width/12, 2), 1)
	for _, a.Cell = range scales {
		if a = a.Starting(from); a.Column(to) < room && a.Cell*time.Duration(a.Width) >= 12*time.Second {
			break
		}
	}
	return a
}

// Starting moves the axis to begin at a time, keeping its cells on one grid.
func (a Axis) Starting(at time.Time) Axis {
	a.From = a.Origin.Add(max(at.Sub(a.Origin), 0).Truncate(a.Cell))
	return a
}

// Placing moves the axis so that a time falls in column x.
func (a Axis) Placing(at time.Time, x int) Axis {
	return a.Starting(at.Add(-time.Duration(x) * a.Cell))
}

// Zoomed changes the scale by some steps, in for positive, about a time.
func (a Axis) Zoomed(steps int, about time.Time) Axis {
	x := min(max(a.Column(about), 0), a.Width-1)
	about = a.Time(x)
	a.Cell = scales[min(max(slices.Index(scales, a.Cell)-steps, 0), len(scales)-1)]
	return a.Placing(about, x)
}

// Column returns the column of a time: -1 before the axis and Width after it.
func (a Axis) Column(at time.Time) int {
	if at.Before(a.From) {
		return -1
	}
	return int(min(at.Sub(a.From)/a.Cell, time.Duration(a.Width)))
}

// eighths returns how many eighths of a cell a time is from the axis's start, within the axis.
func (a Axis) eighths(at time.Time) int {
	return int(min(max(at.Sub(a.From), 0)/(a.Cell/8), time.Duration(8*a.Width)))
}

// Time returns the time at which column x begins.
func (a Axis) Time(x int) time.Time { return a.From.Add(time.Duration(x) * a.Cell) }

// Tick is a round time on the axis.
type Tick struct {
	At    time.Time
	Label string
}

// Ticks returns round times that are far enough apart for their labels.
func (a Axis) Ticks() (ticks []Tick) {
	least := 10 * a.Cell
	if a.wall() {
		least = 12 * a.Cell
	}
	i, _ := slices.BinarySearch(tickSteps, least)
	step := tickSteps[min(i, len(tickSteps)-1)]
	at := a.Origin.Add(a.From.Sub(a.Origin).Truncate(step))
	if a.wall() {
		_, zone := a.From.Local().Zone()
		shift := time.Duration(zone) * time.Second
		at = a.From.Add(shift).Truncate(step).Add(-shift)
	}
	for ; a.Column(at) < a.Width; at = at.Add(step) {
		if a.Column(at) >= 0 {
			ticks = append(ticks, Tick{at, a.tickLabel(at, step)})
		}
	}
	return ticks
}

// Ruler returns the labels and the line of the axis, with now, the cursor and
// each life after the first marked.
func (a Axis) Ruler(cursor time.Time, lives []*timeline.Pod) []Line {
	labels, rule := newCells(a.Width), newCells(a.Width)
	rule.fill(0, a.Width, ink('─', Muted))
	for _, tick := range a.Ticks() {
		x := a.Column(tick.At)
		if rule[x].glyph = '┬'; x+len(tick.Label) <= a.Width {
			labels.write(x, tick.Label, Muted)
		}
	}
	for _, p := range lives[min(len(lives), 1):] {
		if x := a.Column(p.Created); x >= 0 {
			rule.write(x, "◆ new pod ", Accent)
		}
	}
	rule.set(a.Column(a.Now), ink('▽', Plain))
	if !cursor.IsZero() {
		rule.set(a.Column(cursor), ink('▼', Accent))
	}
	return []Line{labels.line(), rule.line()}
}

func (a Axis) tickLabel(tick time.Time, step time.Duration) string {
	local := tick.Local()
	switch {
	case !a.wall() && tick.Equal(a.Origin):
		return "0"
	case !a.wall():
		return timeline.Brief(tick.Sub(a.Origin))
	case step >= 90*day:
		return local.Format("Jan 2006")
	case step >= day || local.Hour()+local.Minute()+local.Second() == 0:
		return local.Format("Jan 2")
	case step >= time.Minute:
		return local.Format("15:04")
	}
	return local.Format(time.TimeOnly)
}
