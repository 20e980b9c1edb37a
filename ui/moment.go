package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"podtimeline/ui/draw"
	"podtimeline/watch/timeline"
)

// moment is what the cursor points at.
type moment struct {
	draw.Subject
	lane  draw.Lane
	life  *timeline.Pod
	at    time.Time
	index int
	// container is the lane's or, on the other lanes, the main one. run is its run
	// at the time. Either may be nil.
	container *timeline.Container
	run       *timeline.Run
	runIndex  int
}

func momentAt(s draw.Subject, lane draw.Lane, c cursor) moment {
	c = c.in(s, lane)
	m := moment{Subject: s, lane: lane, life: s.Lives[c.life], at: cmp.Or(c.at, s.Timeline.Now), index: c.index, runIndex: -1}
	if chosen := cmp.Or(lane.Container, s.Main); chosen != nil {
		m.container = m.life.Container(chosen.Name)
	}
	if m.container != nil {
		if m.runIndex = m.container.RunAt(m.at); lane.Container != nil {
			m.runIndex = c.index
		}
		m.run = m.container.Runs.At(m.runIndex)
	}
	return m
}

// version returns the observed state of the pod that first showed the moment.
func (m moment) version() *timeline.Version {
	at := m.at
	if m.lane.Container != nil && m.run != nil && at.Equal(m.run.End(time.Time{})) {
		at = m.run.Observed()
	}
	versions := &m.life.Versions
	return versions.At(max(versions.Search(func(v *timeline.Version) bool { return v.At.After(at) })-1, 0))
}

func (m moment) runTitle() draw.Line {
	switch {
	case m.container == nil:
		return draw.Text(draw.Strong, "no container")
	case m.run == nil:
		return draw.Text(draw.Strong, m.container.Name)
	}
	return draw.Text(draw.Strong, fmt.Sprintf("%s, run %d", m.container.Name, m.run.Number))
}

// detail returns a title and up to height lines about the moment.
func (m moment) detail(width, height int) (draw.Line, []draw.Line) {
	switch {
	case m.lane.Events:
		return draw.Text(draw.Strong, "events"), m.eventsUpTo(m.index, width, height)
	case m.lane.Container == nil || m.container == nil:
		return draw.Text(draw.Strong, "at "+m.Clock().Tell(m.at)), clipped(m.state(width), height, width)
	case m.run == nil:
		lines := clipped(m.hold(width), height, width)
		return m.runTitle(), append(lines, m.eventsUpTo(m.life.Marks.Len()-1, width, height-len(lines))...)
	}
	log := draw.LogLines(m.run, height)
	var words []draw.Line
	if h := m.container.HoldAt(m.at); h != nil && h.Blocked() {
		words = m.hold(width)
	}
	if !plainExit(m.run) || height > len(log)+3 {
		words = append(words, m.evidence(width)...)
	}
	words = clipped(words, max(height-len(log), (height+1)/2), width)
	for _, line := range draw.LogLines(m.run, height-len(words)) {
		words = append(words, draw.Text(draw.Muted, "│ ").Join(line))
	}
	return m.runTitle().Add(draw.Muted, ": last lines"), words
}

// plainExit reports whether the ledger already says all there is about a run's end.
func plainExit(r *timeline.Run) bool {
	const firstSpecialCode = 126
	return (r.Cause == timeline.Exit || r.Cause == timeline.Completed) && r.Message == "" && r.ExitCode < firstSpecialCode
}

func (m moment) evidence(width int) (lines []draw.Line) {
	for _, sentence := range m.life.Evidence(m.container, m.run) {
		lines = append(lines, draw.Wrap(draw.Plain, sentence, width)...)
	}
	return lines
}

func (m moment) hold(width int) []draw.Line {
	role := draw.Plain
	if h := m.container.HoldAt(m.at); h != nil && h.Message != "" {
		if h.Blocked() {
			role = draw.Bad
		}
		return draw.Hang(draw.Text(role, h.Reason+" "), draw.Plain, h.Message, width)
	}
	return draw.Wrap(role, m.container.Name+" "+m.doing(m.container)+".", width)
}

// state says in words how the pod and each container stood.
func (m moment) state(width int) []draw.Line {
	line := draw.Text(draw.Muted, "STATUS was not seen at this time.")
	i := m.life.StatusAt(m.at)
	if m.lane == (draw.Lane{}) {
		i = m.index
	}
	if status := m.life.Statuses.At(i); status != nil && !m.Timeline.InGap(m.at) {
		until := m.life.End(m.Timeline.Now)
		if next := m.life.Statuses.At(i + 1); next != nil {
			until = next.At
		}
		line = draw.Text(draw.Plain, "STATUS ").Add(draw.StatusRole(status.Status), status.Status).
			Addf(draw.Plain, ", seen from %s for %s.", m.Clock().Tell(status.At), timeline.Brief(until.Sub(status.At)))
	}
	lines := []draw.Line{line}
	for _, c := range m.life.Containers {
		lines = append(lines, draw.Wrap(draw.Plain, c.Name+" "+m.doing(c)+".", width)...)
	}
	return lines
}

func (m moment) doing(c *timeline.Container) string {
	i := c.RunAt(m.at)
	r, hold := c.Runs.At(i), c.HoldAt(m.at)
	var words string
	switch next := c.Runs.At(i + 1); {
	case next != nil && next.Skipped > 0 && (r == nil || !m.at.Before(r.To)), r == nil && c.UnseenRuns() > 0:
		words = "was not seen at this time"
	case r == nil && m.life.Done() && next == nil:
		return "never started"
	case r == nil:
		words = "has not started"
	case r.Ended && !m.at.Before(r.To):
		words = fmt.Sprintf("ended run %d with %s", r.Number, r.Ending())
	case c.UnreadyAt(m.at):
		words = fmt.Sprintf("is in run %d and not ready", r.Number)
	default:
		words = fmt.Sprintf("is in run %d", r.Number)
	}
	if hold != nil && hold.Reason != "" {
		words += "; waiting: " + hold.Reason
	}
	return words
}

// eventsUpTo returns the latest occurrences up to a mark that fit in height.
func (m moment) eventsUpTo(last, width, height int) (lines []draw.Line) {
	for i := last; i >= 0; i-- {
		event := draw.EventLines(m.life.Marks.At(i), m.Clock(), width)
		if i == last {
			event = clipped(event, height, width)
		}
		if len(lines)+len(event) > height || len(event) == 0 {
			break
		}
		lines = slices.Concat(event, lines)
	}
	if last < 0 && height > 0 {
		return []draw.Line{draw.Text(draw.Muted, "(no events seen)")}
	}
	return lines
}

// full returns everything known about the moment, nothing cut.
func (m moment) full(log *logText, width int) []draw.Line {
	lines := m.state(width)
	if m.lane.Events && m.index >= 0 {
		return slices.Concat(draw.EventLines(m.life.Marks.At(m.index), m.Clock(), width), []draw.Line{nil}, lines)
	}
	if m.container == nil {
		return lines
	}
	if h := m.container.HoldAt(m.at); h != nil && h.Message != "" {
		lines = append(lines, m.hold(width)...)
	}
	if m.run == nil {
		return lines
	}
	stamp := func(at time.Time) string {
		if at.IsZero() {
			return "unknown"
		}
		return at.Local().Format(time.DateTime + " MST")
	}
	image := "unknown"
	if m.run.Spec != nil {
		image = m.run.Spec.Image
	}
	facts := []string{"Image     " + image, "ID        " + cmp.Or(m.run.ID, "unknown"), "Started   " + stamp(m.run.Started)}
	if m.run.Ended {
		facts = append(facts, "Finished  "+stamp(m.run.Finished))
	}
	lines = slices.Concat(lines, []draw.Line{nil, m.runTitle()}, m.evidence(width), draw.Wrap(draw.Muted, strings.Join(facts, "\n"), width), []draw.Line{nil})
	return append(lines, log.lines(m.run, width, true)...)
}

func (m moment) containerName() string {
	if m.container == nil {
		return ""
	}
	return m.container.Name
}

// current returns the moment's container in the latest life, which the figures speak of.
func (m moment) current() *timeline.Container { return m.Pod.Container(m.containerName()) }
