// Package ui is the Bubble Tea program: the picker, the timeline and its panes.
package ui

import (
	"context"
	"errors"
	"io"

	tea "github.com/charmbracelet/bubbletea"
)

// ErrBack means that the user escaped from a screen that the picker opened.
var ErrBack = errors.New("back to the picker")

// Terminal is where and how to draw.
type Terminal struct {
	Out   io.Writer
	ASCII bool
	// Picked makes escape leave the screen with ErrBack.
	Picked bool
}

// run shows a model until it quits or ctx ends. Bubble Tea restores the terminal
// on every way out, a panic included.
func run(ctx context.Context, t Terminal, m tea.Model) error {
	p := tea.NewProgram(&eager{Model: m, out: t.Out},
		tea.WithOutput(t.Out), tea.WithFPS(rendererFPS), tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithoutSignalHandler())
	defer context.AfterFunc(ctx, p.Quit)()
	if _, err := p.Run(); ctx.Err() == nil { // after SIGHUP there is no terminal to fail on
		return err
	}
	return nil
}
