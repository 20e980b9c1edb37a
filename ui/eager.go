package ui

import (
	"io"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// rendererFPS is the rate of Bubble Tea's own renderer, which eager leaves with
// nothing to do but repaint after a resize.
const rendererFPS = 4

// eager paints a model's changed lines the moment they are drawn.
//
// Bubble Tea paints on a ticker. At 60 Hz that makes a change wait 8 ms on average
// and costs over 1% of a core while nothing happens; no rate avoids both.
type eager struct {
	tea.Model
	out     io.Writer
	painted []string
}

func (e *eager) Update(msg tea.Msg) (_ tea.Model, cmd tea.Cmd) {
	switch msg.(type) {
	case tea.WindowSizeMsg, tea.ResumeMsg:
		e.painted = nil
	}
	e.Model, cmd = e.Model.Update(msg)
	return e, cmd
}

func (e *eager) View() string {
	frame := e.Model.View()
	lines := strings.Split(frame, "\n")
	var changes strings.Builder
	for y, line := range lines {
		switch {
		case y >= len(e.painted):
			changes.WriteString(ansi.CursorPosition(1, y+1) + ansi.EraseEntireLine + line)
		case e.painted[y] != line:
			// Erasing first would flicker, and erasing after a full line would take its last cell.
			changes.WriteString(ansi.CursorPosition(1, y+1) + line)
			if ansi.StringWidth(line) < ansi.StringWidth(e.painted[y]) {
				changes.WriteString(ansi.EraseLineRight)
			}
		}
	}
	if e.painted = lines; changes.Len() > 0 {
		// If this fails so will the renderer, and the program ends when its input does.
		_, _ = io.WriteString(e.out, ansi.SetModeSynchronizedOutput+changes.String()+ansi.ResetModeSynchronizedOutput)
	}
	return frame
}
