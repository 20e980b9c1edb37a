package draw

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Break says that a span carries on the line above, and where that was broken.
type Break uint8

// The breaks.
const (
	NoBreak Break = iota
	AtSpace
	InWord
)

// Wrap breaks text into lines of at most width cells, at its newlines and at spaces.
func Wrap(role Role, text string, width int) (lines []Line) {
	for paragraph := range strings.SplitSeq(strings.TrimRight(text, "\r\n"), "\n") {
		for _, part := range fold(Clean(strings.TrimSuffix(paragraph, "\r")), max(width, 2)) {
			part.Role = role
			lines = append(lines, Line{part}.Cut(width))
		}
	}
	return lines
}

// fold breaks a paragraph at spaces. ansi.Wrap also breaks at hyphens, and so
// splits the names of Kubernetes objects.
func fold(paragraph string, width int) (parts []Span) {
	var line Span
	end := func(text string) {
		next := InWord
		if strings.HasSuffix(text, " ") {
			next = AtSpace
		}
		line.Text = strings.TrimRight(text, " ")
		parts, line = append(parts, line), Span{Break: next}
	}
	used := 0
	for word := range strings.SplitAfterSeq(paragraph, " ") {
		switch cells := Width(strings.TrimSuffix(word, " ")); {
		case cells > width:
			pieces := strings.Split(ansi.Hardwrap(line.Text+word, width, true), "\n")
			for _, piece := range pieces[:len(pieces)-1] {
				end(piece)
			}
			line.Text = pieces[len(pieces)-1]
			used = Width(line.Text)
		case used+cells > width:
			end(line.Text)
			line.Text, used = word, Width(word)
		default:
			line.Text, used = line.Text+word, used+Width(word)
		}
	}
	end(line.Text)
	return parts
}

// Hang wraps text after a lead, indenting the later lines to match.
func Hang(lead Line, role Role, text string, width int) []Line {
	lines := Wrap(role, text, width-lead.Width())
	for i := range lines {
		lines[i] = lead.Join(lines[i]).Cut(width)
		lead = Blank(lead.Width())
	}
	return lines
}
