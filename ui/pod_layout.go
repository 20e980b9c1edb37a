package ui

import (
	"slices"

	"podtimeline/scenarios"
	"podtimeline/ui/draw"
)

const (
	// From wideFrom columns the figures stand beside the timeline.
	wideFrom  = 120
	sideWidth = 38
	// From tallFrom rows the parts get space between them.
	tallFrom       = 30
	wordRows       = 3
	leastForEvents = 12
)

// layout returns the screen between the header and the footer.
func (v *podView) layout(m moment, progress *scenarios.Progress, width, height int) []draw.Line {
	if width < wideFrom {
		return v.column(m, m.FigureLines(m.current(), width), guide(m, progress, true, width), width, height)
	}
	width -= sideWidth + 3
	lines := v.column(m, nil, guide(m, progress, false, width), width, height)
	for i, side := range rows(append([]draw.Line{nil}, figureSections(m, progress, sideWidth)...), len(lines)) {
		lines[i] = lines[i].Fit(width).Add(draw.Muted, " │ ").Join(side)
	}
	return lines
}

func (v *podView) column(m moment, figures, guide []draw.Line, width, height int) []draw.Line {
	var space []draw.Line
	if height >= tallFrom-3 {
		space = []draw.Line{nil}
	}
	height -= len(guide)
	lines := figures
	if height-len(m.Pod.Containers) >= 19 {
		lines = append(lines, nil)
	}
	lines = slices.Concat(lines, words(m, width), space)
	lines = append(lines, v.picture(m, len(lines)+1, width, max(height-len(lines)-6, 5))...)
	if height-len(lines) > 6 {
		lines = append(lines, nil)
	}
	room := height - len(lines)
	if ledger := v.ledger(m, width, ledgerRows(m, room)); ledger != nil {
		lines = slices.Concat(lines, ledger, space)
	}
	if room = height - len(lines); room > 1 {
		lines = append(lines, details(m, width, room)...)
	}
	return append(rows(lines, height), guide...)
}

// words are always wordRows high, so that the picture stays put as they change.
func words(m moment, width int) []draw.Line {
	role, headline := m.Headline()
	var after []draw.Line
	countdown := m.Countdown(m.current())
	if countdown == "" {
		countdown = m.Countdown(m.Main)
	}
	if countdown != "" {
		after = append(after, draw.Text(draw.Accent, countdown))
	}
	if len(m.Findings) > 0 {
		next := draw.Text(draw.Muted, "→ "+m.Findings[0].Next)
		if more := len(m.Findings) - 1; more > 0 {
			next = draw.Spread(next, draw.Line{}.Addf(draw.Warn, "i: %d more", more), width)
		}
		after = slices.Insert(after, 0, next)
	}
	lines := clipped(draw.Wrap(role, headline, width), wordRows-min(len(after), 1), width)
	return rows(append(lines, after[max(len(lines)+len(after)-wordRows, 0):]...), wordRows)
}

// picture returns the ruler and as many lanes as fit in height. It begins at screen row top.
func (v *podView) picture(m moment, top, width, height int) (lines []draw.Line) {
	lanes, picked := m.Lanes(), v.laneIndex(m.Subject)
	v.gutter = draw.Gutter(lanes, width) + 1
	axis := v.view.resolve([]draw.Subject{m.Subject}, m.Timeline.Now, width-v.gutter)
	count := min(len(lanes), height-2)
	v.firstLane = scrolled(v.firstLane, picked, count, len(lanes))
	ruler := axis.Ruler(v.cursor.in(m.Subject, m.lane).at, m.Lives)
	var hidden draw.Line
	if count < len(lanes) {
		hidden = hidden.Addf(draw.Muted, " ↑%d ↓%d", v.firstLane, len(lanes)-count-v.firstLane)
	}
	lines = append(lines, draw.Blank(v.gutter).Join(ruler[0]), hidden.Fit(v.gutter).Join(ruler[1]))
	for i, lane := range lanes[v.firstLane : v.firstLane+count] {
		title := draw.Blank(1).Join(lane.Title(draw.Plain, v.gutter-2))
		if v.firstLane+i == picked {
			title = draw.Text(draw.Accent, "▸").Join(lane.Title(draw.Strong, v.gutter-2))
		}
		lines = append(lines, title.Fit(v.gutter).Join(m.Draw(lane, axis)))
	}
	v.top, v.bottom = top, top+len(lines)
	return lines
}

// ledgerRows gives the ledger half the room, and more while the runs have little to
// say. It goes by the latest runs, not the cursor's, so that stepping moves nothing.
func ledgerRows(m moment, room int) int {
	half := max((room+1)/2, min(room, 2))
	if m.container == nil || m.container.LastEnded() == nil || room >= leastForEvents {
		return half
	}
	r := m.container.LastEnded()
	if !plainExit(r) {
		return half
	}
	return max(half, room-1-max(len(r.Log.Lines), len(m.container.Runs.Last().Log.Lines), 1))
}

func (v *podView) ledger(m moment, width, height int) []draw.Line {
	ledger := m.LedgerOf(m.containerName())
	count := min(ledger.Len(), height-1)
	if count <= 0 {
		return nil
	}
	picked := ledger.Row(m.life, m.runIndex)
	if v.firstRow = scrolled(v.firstRow, picked, count, ledger.Len()); picked < 0 {
		v.firstRow = ledger.Len() - count
	}
	return ledger.Lines(v.firstRow, count, picked, width)
}

// details fills the rest of the screen: the moment and, with room to spare, the events.
func details(m moment, width, height int) []draw.Line {
	eventRows := 0
	if height >= leastForEvents && !m.lane.Events && (m.run != nil || m.lane.Container == nil) {
		eventRows = height * 2 / 5
	}
	title, body := m.detail(width, height-eventRows-1)
	lines := append([]draw.Line{draw.Rule(title, width)}, body...)
	if eventRows == 0 {
		return lines
	}
	return slices.Concat(rows(lines, height-eventRows), []draw.Line{draw.Rule(draw.Text(draw.Strong, "events"), width)},
		m.eventsUpTo(m.life.Marks.Len()-1, width, eventRows-1))
}

// guide returns the scenario's caption for now, and its expectations if asked.
func guide(m moment, progress *scenarios.Progress, expectations bool, width int) []draw.Line {
	if progress == nil {
		return nil
	}
	now, steps := m.Timeline.Now, progress.Scenario.Steps
	step := max(progress.Step(now), 0)
	lines := []draw.Line{draw.Line{}.Addf(draw.Picked, " %d/%d ", step+1, len(steps)).Add(draw.Strong, " "+steps[step].Say)}
	if expectations {
		items := draw.Expectations(progress, now)
		line, _ := draw.Pack(items, "  ", 2*width)
		lines = append(lines, line)
	}
	return lines
}
