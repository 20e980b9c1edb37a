package ui

import (
	"slices"

	"podtimeline/ui/draw"
	"podtimeline/watch/timeline"
)

func (m *model) View() string { return m.frame(m.layout) }

func (m *model) layout() []draw.Line {
	t := m.source.timeline()
	s, single := m.subject()
	state := m.source.state(draw.ClockOf(m.subjects, t.Now))
	header := draw.Spread(draw.Place(t, s.Pod, m.width-state.Width()-2), state, m.width)
	footer := append(m.terminal.prompt(m.width), m.footer(single)...)
	height := m.height - 1 - len(footer)
	var body []draw.Line
	switch {
	case m.pane.kind == helpPane:
		body = m.pane.view(draw.Text(draw.Strong, "keys"), helpLines(m.width), m.width, height)
	case len(m.subjects) == 0 && m.source.loading():
	case len(m.subjects) == 0:
		body = []draw.Line{nil, draw.Text(draw.Muted, "Waiting for a pod to appear…")}
	case !single:
		body = m.roster.layout(m.subjects, t.Now, m.width, height)
	case m.pane.kind == noPane:
		body = m.pod.layout(m.pod.moment(s), m.source.guides()[s.Pod.Name], m.width, height)
	default:
		body = m.paneLayout(m.pod.moment(s), height)
	}
	return slices.Concat([]draw.Line{header}, rows(body, height), footer)
}

// paneLayout keeps the picture above the pane, so that the cursor stays in sight.
func (m *model) paneLayout(at moment, height int) []draw.Line {
	progress := m.source.guides()[at.Pod.Name]
	var above []draw.Line
	if m.pane.kind != infoPane {
		above = m.pod.picture(at, 1, m.width, max(height/4, 6))
	}
	if m.pane.kind == yamlPane {
		above = append(above, guide(at, progress, false, m.width)...)
	}
	var title draw.Line
	var lines []draw.Line
	switch m.pane.kind {
	case logPane:
		if title, lines = at.runTitle(), m.pod.log.lines(at.run, m.width, !m.pane.nowrap); at.run != nil {
			title = title.Add(draw.Muted, ": "+at.run.Ending())
		}
	case eventsPane:
		title, lines = draw.Text(draw.Strong, "events"), eventLines(at, m.width)
	case yamlPane:
		version := at.version()
		title, lines = draw.Text(draw.Strong, "the pod as seen at "+at.Clock().Tell(version.At)), m.pod.yaml.lines(m.source.journal(), version.Seq, m.width)
	case infoPane:
		title, lines = draw.Text(draw.Strong, "findings and figures"), infoLines(at, progress, m.source.warnings(), m.width)
	case detailPane, helpPane, noPane:
		title, lines = draw.Text(draw.Strong, "at "+at.Clock().Tell(at.at)), at.full(&m.pod.log, m.width)
	}
	return append(above, m.pane.view(title, lines, m.width, height-len(above))...)
}

// footer returns what could not be seen, the legend or a notice, and the keys.
func (m *model) footer(single bool) (lines []draw.Line) {
	if m.pane.kind != noPane {
		if m.notice != nil {
			return []draw.Line{m.notice}
		}
		return []draw.Line{m.pane.footer(m.width)}
	}
	if warnings := slices.Concat(m.source.warnings(), m.source.timeline().Notes); len(warnings) > 0 {
		var more draw.Line
		if len(warnings) > 1 {
			more = draw.Text(draw.Warn, "i: "+timeline.Plural(len(warnings)-1, "other"))
		}
		lines = append(lines, draw.Spread(draw.Text(draw.Warn, "! "+warnings[0]), more, m.width))
	}
	legend, _ := draw.Pack(draw.Legend(), "  ", m.width)
	if m.notice != nil {
		legend = m.notice
	}
	keys := m.source.hints()
	if m.opened.Name != "" || m.terminal.Picked {
		keys = append(keys, "esc", "back")
	}
	if !single {
		keys = append(keys, "↑↓", "pod", "enter", "open", "/", "filter", "+-", "zoom", "0", "fit", "s", "save", "?", "help", "q", "quit")
		return append(lines, legend, m.roster.filter.footer(hints(m.width, keys...), m.width))
	}
	keys = append(keys, "←→", "run", "↑↓", "lane", "o", "log", "e", "events", "i", "info", "y", "yaml", "+-", "zoom",
		"0", "fit", "f", "follow", "enter", "detail", "s", "save", "?", "help", "q", "quit")
	return append(lines, legend, hints(m.width, keys...))
}
