package draw

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Wrap breaks text into lines of at most width cells, at its newlines and at spaces.
func Wrap(role Role, text string, width int) (lines []Line) {
	for paragraph := range strings.SplitSeq(strings.TrimRight(text, "\r\n"), "\n") {
		for _, part := range fold(Clean(strings.TrimSuffix(paragraph, "\r")), max(width, 2)) {
			lines = append(lines, Line{{part, role}}.Cut(width))
		}
	}
	return lines
}

// fold breaks a paragraph at spaces. ansi.Wrap also breaks at hyphens, and so
// splits the names of Kubernetes objects.
func fold(paragraph string, width int) (parts []string) {
	line, used := "", 0
	for word := range strings.SplitAfterSeq(paragraph, " ") {
		switch cells := Width(strings.TrimSuffix(word, " ")); {
		case cells > width:
			pieces := strings.Split(ansi.Hardwrap(line+word, width, true), "\n")
			parts, line = append(parts, pieces[:len(pieces)-1]...), pieces[len(pieces)-1]
			used = Width(line)
		case used+cells > width:
			parts, line, used = append(parts, strings.TrimRight(line, " ")), word, Width(word)
		default:
			line, used = line+word, used+Width(word)
		}
	}
	return append(parts, strings.TrimRight(line, " "))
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
