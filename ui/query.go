package ui

import (
	"strings"

	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"podtimeline/ui/draw"
)

// query is the text after "/": a search in a pane, or a filter on a list.
type query struct {
	input  textinput.Model
	typing bool
}

// press handles a key and reports whether it was the query's.
func (q *query) press(msg tea.KeyMsg) bool {
	switch {
	case !q.typing && key.Matches(msg, keySearch):
		q.input, q.typing = textinput.New(), true
		q.input.Focus()
	case key.Matches(msg, keyBack) && (q.typing || q.text() != ""):
		*q = query{}
	case !q.typing, msg.Type == tea.KeyCtrlC, msg.Type == tea.KeyUp, msg.Type == tea.KeyDown:
		return false
	case key.Matches(msg, keyOpen):
		q.typing = false
	default:
		q.input, _ = q.input.Update(msg) // its command only blinks a cursor that is not drawn
	}
	return true
}

func (q *query) text() string { return q.input.Value() }

func (q *query) matches(text string) bool {
	return q.text() == "" || strings.Contains(strings.ToLower(text), strings.ToLower(q.text()))
}

// footer returns the query as it is typed, or else the keys.
func (q *query) footer(keys draw.Line, width int) draw.Line {
	if !q.typing {
		return keys
	}
	typed := draw.Text(draw.Accent, "/").Add(draw.Plain, q.text()).Add(draw.Accent, string(draw.Edge))
	return draw.Spread(typed, draw.Text(draw.Muted, "enter keeps it  esc clears it"), width)
}

// label names a query that is in force.
func (q *query) label() draw.Line {
	if q.text() == "" {
		return nil
	}
	return draw.Text(draw.Accent, " /"+q.text())
}
