package ui

import (
	"slices"

	"podtimeline/ui/draw"
	"podtimeline/ui/view"
	"podtimeline/watch/explain"
	"podtimeline/watch/human"
)

const headerRows = 1

// mostLegendRows leaves the smallest terminal room for the rest.
const mostLegendRows = 3

func (m *model) redraw() { m.render(m.layout) }

// layout puts the top page between the header and the footer.
func (m *model) layout() []draw.Line {
	above := slices.Concat(m.terminal.prompt(m.width), m.warningLine())
	var body, legend []draw.Line
	// How many rows the legend needs is known only once the page has been drawn.
	for legendRows := m.usualLegendRows(); ; legendRows = len(legend) {
		var drawn draw.Drawn
		height := m.height - headerRows - len(above) - legendRows - 1
		body = rows(m.top().layout(m.width, height, &drawn), height)
		if legend = draw.Flow(drawn.Legend(), "  ", m.width); len(legend) > legendRows {
			legend = clipped(draw.Flow(drawn.ShortLegend(), "  ", m.width), mostLegendRows, m.width)
		}
		if len(legend) <= legendRows {
			legend = rows(legend, legendRows)
			break
		}
	}
	if m.notice != nil {
		legend = rows([]draw.Line{m.notice}, len(legend))
	}
	return slices.Concat([]draw.Line{m.header()}, body, above, legend, []draw.Line{m.footer()})
}

// usualLegendRows keeps the picture from moving each time the legend gains a row or loses one.
func (m *model) usualLegendRows() int {
	switch m.top().(type) {
	case *podPage, *comparisonPage:
		if m.width < wideFrom && m.height >= 24 {
			return 2
		}
	}
	return 1
}

func (m *model) header() draw.Line {
	state := m.source.state(m.top().clock())
	return draw.Spread(m.top().heading(m.width-state.Width()-2), state, m.width)
}

// warningLine says what could not be seen.
func (m *model) warningLine() []draw.Line {
	warnings := slices.Concat(m.source.warnings(), m.source.timeline().Warnings())
	if len(warnings) == 0 {
		return nil
	}
	var more draw.Line
	if len(warnings) > 1 {
		more = draw.Text(draw.Warn, "i: "+human.Plural(len(warnings)-1, "other"))
	}
	return []draw.Line{draw.Spread(draw.Text(draw.Warn, "! "+warnings[0]), more, m.width)}
}

func (m *model) footer() draw.Line {
	if q := m.top().query(); q != nil && q.typing {
		return q.footer(m.width)
	}
	return m.keysOf(m.top()).footer(m.width)
}

// layoutKey is all that a page's kept lines depend on.
type layoutKey struct {
	story *explain.Story
	times view.Times
	width int
}
