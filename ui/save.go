package ui

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"podtimeline/ui/draw"
)

// save writes everything seen so far to a new file in the working directory.
func (m *model) save() tea.Cmd {
	t := m.source.timeline()
	path := newFileName(cmp.Or(t.Source.Target, "pods"), "jsonl")
	write := m.source.journal().Snapshot(t.Now)
	return func() tea.Msg {
		if err := write(path); err != nil {
			return notice(draw.Text(draw.Alarm, "Not saved: "+err.Error()))
		}
		return notice(draw.Text(draw.Good, "Saved to "+path))
	}
}

// newFileName makes a name in the working directory from text that can be anything.
func newFileName(subject, extension string) string {
	const longest = 80
	name := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return '-'
	}, subject[:min(len(subject), longest)])
	return fmt.Sprintf("podtimeline-%s-%s.%s", name, time.Now().Format("20060102-150405"), extension)
}
