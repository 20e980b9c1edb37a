// Package ui is the Bubble Tea program: the picker, the timeline and its panes.
package ui

import (
	"context"
	"errors"
	"io"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"podtimeline/ui/draw"
)

// ErrBack means that the user escaped from a screen that the picker opened.
var ErrBack = errors.New("back to the picker")

// Terminal is where and how to draw.
type Terminal struct {
	Out   io.Writer
	ASCII bool
	// Picked makes escape leave the screen with ErrBack.
	Picked bool
	// Plugin, if set, is the credential plugin that the screen keeps off the terminal.
	Plugin Prompter
}

// Prompter returns what the user is being asked to do, or nothing.
type Prompter interface{ Prompt() string }

// prompt returns what a credential plugin is waiting for, in full: it may hold an address and a code.
func (t Terminal) prompt(width int) []draw.Line {
	if t.Plugin == nil {
		return nil
	}
	text := t.Plugin.Prompt()
	if text == "" {
		return nil
	}
	const mostRows = 5
	return clipped(draw.Hang(draw.Text(draw.Warn, "Sign in: "), draw.Strong, text, width), mostRows, width)
}

// suspendable lets Ctrl+Z stop the program, as it would without raw mode.
type suspendable struct{ tea.Model }

func (s suspendable) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if pressed, ok := msg.(tea.KeyMsg); ok && key.Matches(pressed, keySuspend) {
		return s, tea.Suspend
	}
	if _, resumed := msg.(tea.ResumeMsg); resumed {
		return s, tea.EnableMouseCellMotion // Bubble Tea restores all but that
	}
	model, cmd := s.Model.Update(msg)
	return suspendable{model}, cmd
}

// run shows a model until it quits or ctx ends. Bubble Tea restores the terminal
// on every way out, a panic included.
func run(ctx context.Context, t Terminal, m tea.Model) error {
	p := tea.NewProgram(&eager{Model: suspendable{m}, out: t.Out},
		tea.WithOutput(t.Out), tea.WithFPS(rendererFPS), tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithoutSignalHandler())
	defer context.AfterFunc(ctx, p.Quit)()
	if _, err := p.Run(); ctx.Err() == nil { // after SIGHUP there is no terminal to fail on
		return err
	}
	return nil
}
