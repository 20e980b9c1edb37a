package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"podtimeline/ui/draw"
)

type paneKind int

const (
	noPane paneKind = iota
	detailPane
	logPane
	eventsPane
	yamlPane
	infoPane
	helpPane
)

// pane scrolls and searches lines that are given to it afresh on every frame.
type pane struct {
	kind   paneKind
	first  int
	atEnd  bool // keeps to the last line as lines are added
	nowrap bool
	search query

	lines  []draw.Line
	height int
	match  int // the line last jumped to
}

func openPane(kind paneKind) pane {
	return pane{kind: kind, atEnd: kind == logPane || kind == eventsPane, match: -1}
}

// press handles scrolling, wrapping and searching, and reports whether the key was for those.
func (p *pane) press(msg tea.KeyMsg) bool {
	if p.search.press(msg) {
		if p.search.typing {
			p.match = -1
			p.find(1)
		}
		return true
	}
	searching := p.search.text() != ""
	switch by, moves := vertical(msg, p.height-1); {
	case moves:
		p.scroll(by)
	case key.Matches(msg, keyWrap):
		p.nowrap = !p.nowrap
	case searching && key.Matches(msg, keyNext):
		p.find(1)
	case searching && key.Matches(msg, keyPrev):
		p.find(-1)
	default:
		return false
	}
	return true
}

func (p *pane) scroll(by int) {
	last := max(len(p.lines)-p.height, 0)
	p.first = min(max(p.first+by, 0), last)
	p.atEnd = p.first == last && (p.kind == logPane || p.kind == eventsPane)
}

// find jumps to the next match in a direction, going round at the ends.
func (p *pane) find(direction int) {
	for n, total := 1, len(p.lines); n <= total && p.search.text() != ""; n++ {
		if i := ((p.match+n*direction)%total + total) % total; p.search.matches(p.lines[i].String()) {
			p.match, p.first, p.atEnd = i, max(i-p.height/2, 0), false
			return
		}
	}
}

// view returns the title rule and height-1 rows of lines.
func (p *pane) view(title draw.Line, lines []draw.Line, width, height int) []draw.Line {
	p.lines, p.height = lines, max(height-1, 1)
	if last := max(len(lines)-p.height, 0); p.atEnd || p.first > last {
		p.first = last
	}
	shown := slices.Clone(lines[p.first:min(p.first+p.height, len(lines))])
	if len(lines) > p.height {
		title = title.Addf(draw.Muted, "  %d-%d of %d", p.first+1, p.first+len(shown), len(lines))
	}
	if p.search.text() != "" {
		found := 0
		for i, line := range lines {
			if !p.search.matches(line.String()) {
				continue
			}
			if found++; i >= p.first && i < p.first+len(shown) {
				shown[i-p.first] = highlighted(line, p.search.text())
			}
		}
		title = title.Join(p.search.label()).Add(draw.Muted, fmt.Sprintf(": %d found", found))
	}
	return rows(append([]draw.Line{draw.Rule(title, width)}, shown...), height)
}

func highlighted(line draw.Line, text string) (marked draw.Line) {
	text = strings.ToLower(text)
	for _, span := range line {
		rest, lower := span.Text, strings.ToLower(span.Text)
		// A few letters change length with their case; such a span is left plain.
		for i := strings.Index(lower, text); i >= 0 && len(lower) == len(rest); i = strings.Index(lower, text) {
			end := i + len(text)
			marked = marked.Add(span.Role, rest[:i]).Add(draw.Picked, rest[i:end])
			rest, lower = rest[end:], lower[end:]
		}
		marked = marked.Add(span.Role, rest)
	}
	return marked
}

func (p *pane) footer(width int) draw.Line {
	pairs := []string{"↑↓", "scroll", "/", "search"}
	if p.search.text() != "" {
		pairs = append(pairs, "n p", "match")
	}
	switch p.kind {
	case logPane:
		pairs = append(pairs, "←→", "run", "w", "wrap")
	case yamlPane, detailPane:
		pairs = append(pairs, "←→", "step")
	case noPane, eventsPane, infoPane, helpPane:
	}
	return p.search.footer(hints(width, append(pairs, "esc", "back", "q", "quit")...), width)
}
