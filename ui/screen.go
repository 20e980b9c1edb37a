package ui

import (
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/term"

	"podtimeline/ui/draw"
)

// The smallest terminal that a screen is drawn on.
const (
	minWidth  = 60
	minHeight = 16
)

// screen turns lines into a frame.
type screen struct {
	width, height int
	ascii         bool
	// before and after are each role's escape sequences. Asking lipgloss once
	// instead of for every span keeps a frame cheap.
	before, after [draw.Roles]string
}

// newScreen uses the terminal's own palette, which suits its background whatever that is.
func newScreen(t Terminal) screen {
	s := screen{ascii: t.ASCII}
	if file, ok := t.Out.(*os.File); ok {
		s.width, s.height, _ = term.GetSize(file.Fd()) // a resize message follows in any case
	}
	plain := lipgloss.NewRenderer(t.Out).NewStyle()
	ink := func(colour lipgloss.Color) lipgloss.Style { return plain.Foreground(colour) }
	good, warn, bad, accent := ink("2"), ink("3"), ink("1"), ink("6")
	for role, style := range map[draw.Role]lipgloss.Style{
		draw.Muted: plain.Faint(true), draw.Strong: plain.Bold(true), draw.Accent: accent, draw.Picked: accent.Bold(true).Reverse(true),
		draw.Good: good, draw.Warn: warn, draw.Bad: bad, draw.Alarm: bad.Bold(true),
		draw.GoodBand: good.Underline(true), draw.WarnBand: warn.Underline(true), draw.BadBand: bad.Underline(true), draw.PlainBand: plain.Underline(true),
	} {
		s.before[role], s.after[role], _ = strings.Cut(style.Render("@"), "@")
	}
	return s
}

// frame renders what layout returns, or says that there is no room for it.
func (s *screen) frame(layout func() []draw.Line) string {
	var lines []draw.Line
	if s.width >= minWidth && s.height >= minHeight {
		lines = layout()
	} else if s.width > 0 {
		lines = draw.Wrap(draw.Plain, fmt.Sprintf("Too small: %dx%d.\nIt needs %dx%d.\nq quits.", s.width, s.height, minWidth, minHeight), s.width)
	}
	var b strings.Builder
	for i, line := range lines[:min(len(lines), s.height)] {
		if i > 0 {
			b.WriteByte('\n')
		}
		for _, span := range line.Cut(s.width) {
			b.WriteString(s.before[span.Role])
			b.WriteString(span.Text)
			b.WriteString(s.after[span.Role])
		}
	}
	if s.ascii {
		return draw.ASCII(b.String())
	}
	return b.String()
}
