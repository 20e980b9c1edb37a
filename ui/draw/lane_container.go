package draw

import (
	"time"

	"podtimeline/watch/timeline"
)

// maxSpill is the most runs in one cell that are spread over the wait after them.
const maxSpill = 3

// stretch is what a container was doing at a moment. Cells with equal stretches
// are labelled together.
type stretch struct {
	cell
	run   int
	label string
}

// containerLane draws one container through every life.
func (s Subject) containerLane(a Axis, name string) Line {
	row := newCells(a.Width)
	for _, p := range s.Lives {
		if c := p.Container(name); c != nil && a.Column(p.End(a.Now)) >= 0 {
			l := lane{Axis: a, row: row, t: s.Timeline, p: p, c: c}
			l.next, l.waiting = p.Forecast(c)
			l.draw()
		}
	}
	return row.line()
}

type lane struct {
	Axis
	row     cells
	t       *timeline.Timeline
	p       *timeline.Pod
	c       *timeline.Container
	next    timeline.Forecast
	waiting bool
}

// columns returns the first and last column of a pod's life.
func (a Axis) columns(p *timeline.Pod) (first, last int) {
	return max(a.Column(p.Created), 0), min(a.Column(p.End(a.Now)), a.Width-1)
}

// moment returns the time that speaks for a column: its middle, within the life.
func (a Axis) moment(p *timeline.Pod, x int) time.Time {
	at := a.Time(x).Add(a.Cell / 2)
	if end := p.End(a.Now); at.After(end) {
		return end
	}
	if at.Before(p.Created) {
		return p.Created
	}
	return at
}

func (l lane) draw() {
	first, last := l.columns(l.p)
	stretches := make([]stretch, l.Width)
	for x := first; x <= last; x++ {
		stretches[x] = l.stretchAt(l.moment(l.p, x))
		l.row[x] = stretches[x].cell
	}
	l.forecast(last)
	if h := l.c.Waiting(); h != nil && h.Blocked() && !l.waiting && last-l.Column(h.From) < len(h.Reason)+3 {
		l.row.write(last+2, shorten(h.Reason, l.Width-last-2), Bad)
	}
	l.markRuns(first, last)
	l.markPulls(first, last)
	for x := first; x <= last; {
		from, s := x, stretches[x]
		for x <= last && stretches[x] == s && l.row[x] == s.cell {
			x++
		}
		switch {
		case x == from:
			x++
		case s.glyph == ' ':
			l.row.write(from, s.label, Muted)
		default:
			l.row.label(from, x, l.labelOf(s), labelRole(s))
		}
	}
}

func labelRole(s stretch) Role {
	if s.glyph == BackOff {
		return Plain
	}
	return s.role
}

func (l lane) labelOf(s stretch) string {
	if s.label != "" && s.glyph != BackOff {
		return " " + s.label + " "
	}
	if s.label != "" || s.glyph != BackOff {
		return s.label
	}
	if wait, ok := l.c.WaitBefore(s.run + 1); ok {
		return timeline.Brief(wait)
	}
	if s.run == l.c.Runs.Len()-1 && l.waiting && !l.next.Pull {
		return timeline.Brief(l.t.Known().Sub(l.next.Since))
	}
	return ""
}

func (l lane) stretchAt(at time.Time) stretch {
	i := l.c.RunAt(at)
	r, next := l.c.Runs.At(i), l.c.Runs.At(i+1)
	gap := l.t.Down()
	hidden := stretch{hiddenCell, i, "unseen"}
	switch {
	case gap != nil && !at.Before(gap.From) && !l.p.Done():
		return hidden
	case r != nil && r.Ended && at.Before(r.To) && (r.Finished.IsZero() || r.ClockStepped()):
		hidden.label = "end unknown"
		return hidden
	case r != nil && (!r.Ended || at.Before(r.To)):
		return stretch{l.runningAt(at), i, ""}
	case next != nil && next.Skipped > 0:
		hidden.label = timeline.Plural(next.Skipped, "run") + " unseen"
		return hidden
	case next != nil && (next.Started.IsZero() && next.Finished.IsZero()), r == nil && next == nil && l.c.UnseenRuns() > 0:
		hidden.label = "times unknown"
		return hidden
	case r == nil && next != nil && l.p.Rerun(l.c, next):
		return hidden
	}
	return l.waitAt(at, i)
}

// waitAt describes a moment after run i, or with -1 before the first, when nothing ran.
func (l lane) waitAt(at time.Time, i int) stretch {
	r, next, hold := l.c.Runs.At(i), l.c.Runs.At(i+1), l.c.HoldAt(at)
	pull := l.c.Pulls.Search(func(p *timeline.Pull) bool { return p.At.After(at) }) - 1
	pulling := pull >= 0 && (r == nil || l.c.Pulls.At(pull).At.After(r.To))
	switch {
	case pulling || hold != nil && hold.PullFailing():
		s := stretch{cell{BackOff, Warn}, -2 - pull, ""}
		if after := l.c.Pulls.At(pull + 1); pulling && after != nil {
			s.label = waitBetweenPulls(l.c.Pulls.At(pull), after)
		}
		return s
	case hold != nil && hold.Blocked():
		return stretch{cell{starting, Bad}, i, hold.Reason}
	case r == nil && next == nil && l.c.Kind == timeline.Ephemeral && hold == nil:
	case r == nil && next == nil && l.p.Done():
		return stretch{cell{' ', Plain}, i, "never started"}
	case r == nil && l.c.Kind != timeline.Ephemeral || r == nil && hold != nil:
		return stretch{cell{starting, Muted}, i, ""}
	case r == nil, l.c.Kind == timeline.Init && r.Cause == timeline.Completed:
	case next != nil || l.waiting || at.Before(l.p.DeleteAsked) && l.p.Restarts(l.c, r):
		return stretch{cell{BackOff, Warn}, i, ""}
	}
	return stretch{cell{' ', Plain}, i, ""}
}

// forecast draws the window of the next start, ahead of now.
func (l lane) forecast(now int) {
	if !l.waiting || l.next.BackOff.Basis == timeline.NoBasis || l.t.Down() != nil {
		return
	}
	opens, closes := l.Column(l.next.Earliest), l.Column(l.next.Latest)
	for x := now + 1; x <= closes; x++ {
		switch {
		case x == closes:
			l.row.set(x, cell{')', Accent})
		case x == opens:
			l.row.set(x, cell{'(', Accent})
		case x > opens:
			l.row.set(x, cell{expected, Accent})
		default:
			l.row.set(x, cell{expected, Muted})
		}
	}
}

// markRuns gives every run at least a cell. Runs that share one are spread over
// the wait after them if there is room; if not, a failure wins.
func (l lane) markRuns(first, last int) {
	runs := &l.c.Runs
	// A run's mark is at its end or, while it goes on, at its start.
	before := func(x int) int {
		edge := l.Time(x)
		return runs.Search(func(r *timeline.Run) bool { return !r.End(time.Time{}).Before(edge) })
	}
	for x, from := first, before(first); x <= last; x++ {
		to := from
		if r := runs.At(from); r != nil && r.End(time.Time{}).Before(l.Time(x+1)) {
			to = before(x + 1)
		}
		n := to - from
		switch {
		case n == 0:
		case n <= maxSpill && x+n <= l.Width && (n == 1 || before(x+n) == to && l.free(x+1, x+n)):
			for k := range n {
				l.row[x+k] = l.mark(runs.At(from + k))
			}
		case l.c.Failures(from, to-1) > 0:
			l.row[x] = cell{failed, Alarm}
		default:
			l.row[x] = l.mark(runs.At(from))
		}
		from = to
	}
}

func (l lane) free(from, to int) bool {
	for _, c := range l.row[from:to] {
		if c.glyph == Running && !l.c.Running() {
			return false
		}
	}
	return true
}

func (l lane) mark(r *timeline.Run) cell {
	if !r.Ended {
		return l.runningAt(r.From)
	}
	return markOf(r)
}

func (l lane) runningAt(at time.Time) cell {
	switch {
	case l.c.ReadinessUnseenAt(at):
		return cell{ReadinessUnseen, Muted}
	case l.c.UnreadyAt(at):
		return cell{Unready, Accent}
	}
	return cell{Running, Good}
}

func markOf(r *timeline.Run) cell {
	switch {
	case !r.Ended:
		return cell{Running, Good}
	case r.Failed():
		return cell{failed, Alarm}
	case r.Cause == timeline.Completed:
		return cell{completed, Good}
	}
	return cell{stopped, Plain}
}

func (l lane) markPulls(first, last int) {
	for x := first; x <= last && l.c.Pulls.Len() > 0; x++ {
		pull := l.c.Pulls.At(l.c.Pulls.Search(func(p *timeline.Pull) bool { return !p.At.Before(l.Time(x)) }))
		if pull != nil && l.Column(pull.At) == x {
			l.row[x] = cell{failed, Alarm}
		}
	}
}
