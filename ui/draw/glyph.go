package draw

import "strings"

// The shapes of a lane. Shape carries the state and colour repeats it.
const (
	Running = '█'
	Unready = '▒'
	// ReadinessUnseen is a run at a time when nothing tells whether it was ready.
	ReadinessUnseen = '▓'
	BackOff         = '░'
	failed          = '✗'
	completed       = '✓'
	stopped         = '■'
	starting        = '─'
	expected        = '·'
	unseen          = '?'
	warning         = '!'
	normal          = '•'
	repeating       = '┄'
	// Edge begins a stretch of the STATUS lane.
	Edge = '▏'
)

// plain gives each glyph a stand-in of the same width for --ascii.
var plain = map[rune]rune{
	Running: '#', Unready: '%', ReadinessUnseen: '&', BackOff: '=', failed: 'x', completed: 'v', stopped: 'o', starting: '-', expected: '.',
	normal: '\'', repeating: '-', Edge: '|',
	'┬': '+', '│': '|', '▼': 'V', '▽': 'v', '▸': '>', '●': '*', '○': '-', '…': '~', '×': 'x',
	'←': '<', '→': '>', '↑': '^', '↓': 'v', '▶': '>', '‖': '=', '◆': '*',
}

func isGlyph(r rune) bool {
	_, ok := plain[r]
	return ok
}

// ASCII replaces the glyphs in text.
func ASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if stand, ok := plain[r]; ok {
			return stand
		}
		return r
	}, text)
}

// Legend returns the meaning of each shape, the most common first.
func Legend() []Line {
	item := func(glyph rune, role Role, meaning string) Line {
		return Text(role, string(glyph)).Add(Muted, " "+meaning)
	}
	return []Line{
		item(Running, Good, "running"), item(Unready, Accent, "not ready"), item(BackOff, Warn, "back-off"),
		item(failed, Alarm, "failed"), item(completed, Good, "done"), item(expected, Muted, "expected"), item(unseen, Muted, "unseen"),
		item(stopped, Plain, "stopped"), item(starting, Muted, "not started"), item(warning, Warn, "warning"), item(normal, Muted, "event"),
		Text(Accent, "( )").Add(Muted, " next start"), item('~', Plain, "inferred"), item(ReadinessUnseen, Muted, "ran, readiness unseen"),
	}
}

// cell is one column of a lane.
type cell struct {
	glyph rune
	role  Role
}

var hiddenCell = cell{unseen, Muted}

type cells []cell

func newCells(width int) cells {
	row := make(cells, max(width, 0))
	for x := range row {
		row[x].glyph = ' '
	}
	return row
}

func (row cells) set(x int, c cell) {
	if x >= 0 && x < len(row) {
		row[x] = c
	}
}

// write puts text from column x on. A lane has one rune per cell, so anything
// but ASCII and glyphs is replaced.
func (row cells) write(x int, text string, role Role) {
	for _, r := range text {
		if (r < ' ' || r > '~') && !isGlyph(r) {
			r = '?'
		}
		row.set(x, cell{r, role})
		x++
	}
}

// label centres text between two columns, if it leaves a cell on either side.
func (row cells) label(from, to int, text string, role Role) {
	if n := len([]rune(text)); n > 0 && to-from >= n+2 {
		row.write(from+(to-from-n)/2, text, role)
	}
}

// wide reports whether column x is one of three or more alike in a row.
func (row cells) wide(x int) bool {
	same := func(dx int) bool { return x+dx >= 0 && x+dx < len(row) && row[x+dx] == row[x] }
	return same(-1) && (same(-2) || same(1)) || same(1) && same(2)
}

func (row cells) line() (l Line) {
	var b strings.Builder
	for x, c := range row {
		if c == hiddenCell && x%3 != 0 && row.wide(x) { // a solid row of them shouts
			c.glyph = ' '
		}
		b.WriteRune(c.glyph)
		if x == len(row)-1 || row[x+1].role != c.role {
			l = append(l, Span{b.String(), c.role})
			b.Reset()
		}
	}
	return l
}
