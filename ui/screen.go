package ui

import (
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"podtimeline/ui/draw"
)

// The smallest terminal that a screen is drawn on.
const (
	minWidth  = 60
	minHeight = 16
)

// screen turns lines into a frame, and keeps the latest.
type screen struct {
	width, height int
	ascii         bool
	palette       *palette
	frame         string
}

func newScreen(t Terminal) screen {
	s := screen{ascii: t.ASCII, palette: newPalette(lipgloss.NewRenderer(t.Out))}
	if size, known := sizeOf(t.Out).(tea.WindowSizeMsg); known {
		s.width, s.height = size.Width, size.Height
	}
	return s
}

// View returns the frame last rendered.
func (s *screen) View() string { return s.frame }

// tooSmall is false until the size is known.
func (s *screen) tooSmall() bool { return s.width > 0 && (s.width < minWidth || s.height < minHeight) }

// render keeps what layout returns, or says that there is no room for it.
func (s *screen) render(layout func() []draw.Line) {
	var lines []draw.Line
	if s.tooSmall() {
		text := fmt.Sprintf("Too small: %dx%d.\nIt needs %dx%d.\nq quits.", s.width, s.height, minWidth, minHeight)
		lines = draw.Wrap(draw.Plain, text, s.width)
	} else if s.width > 0 {
		lines = layout()
	}
	var b strings.Builder
	for i, line := range lines[:min(len(lines), s.height)] {
		if i > 0 {
			b.WriteByte('\n')
		}
		s.palette.write(&b, line.Cut(s.width))
	}
	if s.frame = b.String(); s.ascii {
		s.frame = draw.ASCII(s.frame)
	}
}
