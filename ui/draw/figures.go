package draw

import (
	"cmp"
	"fmt"
	"time"

	"podtimeline/ui/view"
	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

// Figure is a named value.
type Figure struct {
	Name  string
	Value Line
}

// Line returns the figure with its name before it.
func (f Figure) Line() Line { return Text(Muted, f.Name+" ").Join(f.Value) }

// StatusOf returns the pod's STATUS in its colour.
func StatusOf(s view.Subject) Line {
	if s.Pod.Left {
		return Text(Muted, "left")
	}
	if s.Pod.Deleted() {
		return Text(Muted, "deleted")
	}
	if s.Pod.Lacks(evidence.Columns) {
		return Text(Muted, "unknown")
	}
	return Text(StatusRole(s.Pod.Columns.Status), s.Pod.Columns.Status)
}

// FiguresOf returns kubectl's columns and the phase, then the times: those of
// container c, which may be nil, and the time to ready.
func FiguresOf(s view.Subject, c *timeline.Container) (columns, times []Figure) {
	p, now := s.Pod, s.Timeline.Known()
	ready, restarts := s.Counts()
	columns = []Figure{
		{"STATUS", StatusOf(s)},
		{"READY", Text(Strong, ready)},
		{"RESTARTS", Text(Strong, restarts)},
		{"PHASE", Text(Strong, cmp.Or(string(p.Object.Status.Phase), "unknown"))},
	}
	columns = append(columns, Figure{"TO READY", timeToReady(p)})
	if c == nil || p.Lacks(evidence.Status) {
		return columns, nil
	}
	f := p.Figures(c, now)
	if c.UnseenRuns() > 0 || s.Timeline.Down() != nil { // only part of the history is in the sums
		return columns, []Figure{{"UP", atLeast(f.Up)}, {"WAITING", atLeast(f.Waiting)}}
	}
	waiting := Text(Muted, "none")
	if f.Waiting > 0 || c.Runs.Len() > 1 {
		waiting = partOf(f.Waiting, f)
	}
	return columns, []Figure{{"UP", timeUp(c, f, now)}, {"WAITING", waiting}}
}

func timeToReady(p *timeline.Pod) Line {
	switch took, known := p.TimeToReady(); {
	case known:
		return Text(Strong, human.Duration(took))
	case p.NeverReady() && p.Done():
		return Text(Muted, "never")
	case p.NeverReady():
		return Text(Muted, "not yet")
	}
	return Text(Muted, "unknown")
}

func timeUp(c *timeline.Container, f timeline.Figures, now time.Time) Line {
	r := c.Runs.Last()
	if r == nil || f.Up == 0 && r.NeverStarted() {
		return Text(Muted, "none")
	}
	if _, known := r.Ran(now); f.Up == 0 && !known {
		return Text(Muted, "unknown")
	}
	return partOf(f.Up, f)
}

func partOf(d time.Duration, f timeline.Figures) Line {
	if f.Up+f.Waiting < time.Second {
		return Text(Strong, human.Duration(d))
	}
	return Text(Strong, human.Duration(d)).Add(Muted, " ("+percent(float64(d)/float64(f.Up+f.Waiting))+")")
}

func atLeast(d time.Duration) Line {
	if d < time.Second {
		return Text(Muted, "unknown")
	}
	return Text(Muted, ">").Add(Strong, human.Duration(d))
}

func percent(fraction float64) string {
	if fraction > 0 && fraction < 0.005 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*fraction)
}

// FigureLines returns the figures on two lines, with as many STATUS shares as fit.
func FigureLines(s view.Subject, c *timeline.Container, width int) []Line {
	columns, times := FiguresOf(s, c)
	var first, second []Line
	for _, f := range columns {
		first = append(first, f.Line())
	}
	for _, f := range times {
		second = append(second, f.Line())
	}
	for _, share := range s.Shares() {
		second = append(second, Text(StatusRole(share.Status), share.Status).Add(Muted, " "+percent(share.Fraction)))
	}
	top, rest := Pack(first, "  ", width)
	bottom, _ := Pack(append(rest, second...), "  ", width)
	return []Line{top, bottom}
}

// barRow returns a name, a bar and a value across width.
func barRow(name Line, role Role, part, whole time.Duration, value string, width int) Line {
	nameWidth := min(max(width*3/5-1, 10), 28)
	barWidth := min(width-nameWidth-8, 40)
	return name.Fit(nameWidth).Join(Text(Plain, value).Right(7)).Add(Plain, " ").
		Join(shape(Bar, role, cellsFor(part, whole, barWidth))).Cut(width)
}

// ShareBars returns the share of the time seen that the pod had each STATUS.
func ShareBars(s view.Subject, width int) (lines []Line) {
	shares := s.Shares()
	for _, share := range shares {
		row := barRow(Text(Plain, share.Status), StatusRole(share.Status), share.Time, shares[0].Time, percent(share.Fraction), width)
		lines = append(lines, row)
	}
	return lines
}

// StartupBars returns where start-up went, with the largest part standing out.
func StartupBars(s view.Subject, width int) (lines []Line) {
	stages := s.Pod.Startup(s.Timeline.Now)
	largest := stages.Largest()
	for _, stage := range stages {
		name, role := Text(Plain, stage.Name), Muted
		if stage == largest && stage.Took() >= time.Second {
			name, role = Text(Strong, stage.Name), Accent
		}
		lines = append(lines, barRow(name, role, stage.Took(), max(largest.Took(), time.Second), stage.Words(), width))
	}
	return lines
}
