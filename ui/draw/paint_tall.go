package draw

import (
	"math"
	"slices"

	"podtimeline/ui/internal/track"
)

// mostBarRows is how high a run stands above its lane. Any higher and it is a wall.
const mostBarRows = 3

// container draws a lane with its runs and waits rising above it, and, from three
// rows on, how each run ended at the top. The rows are from the top down.
func (p painter) container(slice track.Slice, height int) []cells {
	base, markColumns := p.lane(slice)
	rows := make([]cells, height)
	for y := range rows {
		rows[y] = newCells(p.Width)
	}
	rows[height-1] = base
	above := rows[:height-1]
	if height >= 3 {
		above = above[1:]
	}
	p.ramps(above, slice.Series)
	p.bars(above[max(len(above)-mostBarRows, 0):], slice.Spans, markColumns)
	if height >= 3 {
		p.endings(rows[:height-1], slice.Marks, markColumns)
	}
	return rows
}

func (p painter) ramps(rows []cells, series track.Series) {
	for x, value := range series.Values {
		eighths := int(math.Ceil(value * float64(8*len(rows))))
		for y := len(rows) - 1; y >= 0 && eighths > 0; y, eighths = y-1, eighths-8 {
			rows[y].set(x, ink(fromBottom[min(eighths, 8)], rampLook.role))
			p.drawn.note(rampLook)
		}
	}
}

// bars leave the column of each mark open, so that runs with no wait between them stay apart.
func (p painter) bars(rows []cells, spans []track.Span, markColumns []int) {
	if len(rows) == 0 {
		return
	}
	for _, span := range p.place(spans) {
		if span.State != track.Running && span.State != track.Unready && span.State != track.ReadinessUnseen {
			continue
		}
		for _, row := range rows {
			p.span(row, span)
		}
	}
	for _, x := range markColumns {
		for _, row := range rows {
			if row[x].role != rampLook.role && !p.runGoesOnAt(spans, x) {
				row[x] = ink(' ', Plain)
			}
		}
	}
}

// runGoesOnAt reports whether a mark in column x is the start of the run that goes on, and not an end.
func (p painter) runGoesOnAt(spans []track.Span, x int) bool {
	last := spans[len(spans)-1]
	return last.To.Equal(p.Now) && last.State != track.BackOff && p.Column(last.From) < x
}

// endings writes how each run ended in the top row, with a stem down to its mark. Where they
// are too close, the later run has the room.
func (p painter) endings(rows []cells, marks []track.Mark, columns []int) {
	top := rows[0]
	for i, mark := range slices.Backward(marks) {
		x, width := columns[i], len(mark.Label)
		if width == 0 || !top.blank(x, min(x+width+1, len(top))) || x+width > len(top) {
			continue
		}
		role := map[track.Happening]Role{track.Failed: Bad, track.Completed: Good}[mark.Happening]
		top.write(x, mark.Label, role)
		for _, row := range rows[1:] {
			if row[x].glyph == ' ' {
				row[x] = ink(stem, Muted)
			}
		}
	}
}

// events draws a row for each group, the last taking whatever is left.
func (p painter) events(slice track.Slice, groups []string) []cells {
	rows := make([]cells, len(groups))
	for y := range rows {
		var part track.Slice
		for _, span := range slice.Spans {
			if RowOfGroup(groups, span.Group) == y {
				part.Spans = append(part.Spans, span)
			}
		}
		for _, mark := range slice.Marks {
			if RowOfGroup(groups, mark.Group) == y {
				part.Marks = append(part.Marks, mark)
			}
		}
		rows[y], _ = p.lane(part)
	}
	return rows
}

// RowOfGroup returns the row that a group is drawn on.
func RowOfGroup(groups []string, group string) int {
	if i := slices.Index(groups, group); i >= 0 {
		return i
	}
	return len(groups) - 1
}
