package draw

import (
	"math"
	"slices"

	"podtimeline/ui/view/track"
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
	p.bars(above[max(len(above)-mostBarRows, 0):], slice.Spans)
	// The column of each end stays open, so that runs with no wait between them stay apart.
	for i, x := range markColumns {
		for _, row := range above {
			if slice.Marks[i].Happening != track.Began {
				row[x] = ink(' ', Plain)
			}
		}
	}
	if height >= 3 {
		p.endings(rows[:height-1], slice.Marks, markColumns)
	}
	return rows
}

func (p painter) ramps(rows []cells, series track.Series) {
	const headroom = 2 // eighths, to keep clear of the line above
	for x, value := range series.Values {
		eighths := int(math.Ceil(value * float64(8*len(rows)-headroom)))
		if eighths > 0 && len(rows) > 0 {
			fillUp(rows, x, x+1, eighths, rampLook.role)
			p.drawn.note(rampLook)
		}
	}
}

// bars end in half a row where they can, so that they do not run into the lane above.
func (p painter) bars(rows []cells, spans []track.Span) {
	for _, span := range p.place(spans) {
		if span.State != track.Running && span.State != track.Unready && span.State != track.ReadinessUnseen {
			continue
		}
		for y, row := range rows {
			if p.span(row, span); y == 0 && span.State == track.Running {
				row.fill(span.from, span.to, ink(fromBottom[4], Good))
			}
		}
	}
}

// endings writes how each run ended in the top row, with a stem down to its mark. Where they
// are too close, the later run has the room.
func (p painter) endings(rows []cells, marks []track.Mark, columns []int) {
	top := rows[0]
	for i, mark := range slices.Backward(marks) {
		x, width := columns[i], len(mark.Label)
		from := x
		if passesNow := x+width > min(p.Column(p.Now)+1, len(top)); passesNow {
			from = x + 1 - width
		}
		if width == 0 || from < 0 || !top.holdsOnly(from, min(from+width+1, len(top)), ' ') {
			continue
		}
		role := map[track.Happening]Role{track.Failed: Bad, track.Completed: Good}[mark.Happening]
		top.write(from, mark.Label, role)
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

func slim(row cells) {
	for x, c := range row {
		if c.glyph == Running || c.role == GoodBand {
			row[x] = ink(fromBottom[7], Good)
		}
	}
}

// fillUp fills some columns from the bottom row, to a height in eighths of a row.
func fillUp(rows []cells, from, to, eighths int, role Role) {
	for y := len(rows) - 1; y >= 0 && eighths > 0; y, eighths = y-1, eighths-8 {
		rows[y].fill(from, to, ink(fromBottom[min(eighths, 8)], role))
	}
}

// memory draws samples as columns. The limit runs through the middle of the top row, where a full column ends.
func (p painter) memory(slice track.Slice, height int) []cells {
	const nearTheLimit = 0.85
	rows, isLimited := make([]cells, height), false
	for y := range rows {
		rows[y] = newCells(p.Width)
	}
	for _, span := range slice.Spans {
		from := (p.eighths(span.From) + 4) / 8
		to := max((p.eighths(span.To)+4)/8, from+1)
		if span.State == track.Limit {
			rows[0].fill(from, to, limitLook.cell)
			p.drawn.note(limitLook)
			isLimited = true
			continue
		}
		role, eighths := sampleLook.role, max(int(math.Round(span.Level*float64(8*height-4))), 1)
		if isLimited && span.Level >= nearTheLimit {
			role = Bad
		}
		fillUp(rows, from, to, eighths, role)
		p.drawn.note(sampleLook)
	}
	return rows
}
