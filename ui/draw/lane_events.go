package draw

import (
	"fmt"

	"podtimeline/watch/timeline"
)

// maxMarksRead bounds the search for a warning among the events in one cell.
const maxMarksRead = 32

// eventLane draws when events occurred. Repeats that only a count records are a
// line from the first to the last, named where it has room. Warnings win a shared cell.
func (s Subject) eventLane(a Axis) Line {
	row, repeats := newCells(a.Width), make([]*timeline.Event, a.Width+1)
	for _, p := range s.Lives {
		for i := range p.Events {
			e := &p.Events[i]
			for x := max(a.Column(e.First), 0); x < a.Column(e.Undated); x++ {
				if repeats[x] == nil || e.Warning && !repeats[x].Warning {
					row[x], repeats[x] = cell{repeating, Muted}, e
				}
			}
		}
	}
	for _, p := range s.Lives {
		markEvents(row, a, &p.Marks)
	}
	for from, x := 0, 0; x <= a.Width; x++ {
		if x < a.Width && row[x].glyph != repeating {
			repeats[x] = nil
		}
		if e := repeats[from]; e != repeats[x] {
			if e != nil {
				row.label(from, x, fmt.Sprintf(" %s ×%d ", e.Reason, e.Count), Muted)
			}
			from = x
		}
	}
	return row.line()
}

func markEvents(row cells, a Axis, marks *timeline.List[timeline.Event]) {
	for x := 0; x < a.Width; x++ {
		first := marks.Search(func(e *timeline.Event) bool { return !e.Last.Before(a.Time(x)) })
		if first == marks.Len() {
			return
		}
		x = a.Column(marks.At(first).Last)
		for i, e := range marks.From(first) {
			if x == a.Width || i-first == maxMarksRead || row[x].glyph == warning || a.Column(e.Last) != x {
				break
			}
			if row[x] = (cell{normal, Muted}); e.Warning {
				row[x] = cell{warning, Warn}
			}
		}
	}
}
