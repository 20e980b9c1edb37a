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
	name := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return '-'
	}, t.Source.Target[:min(len(t.Source.Target), 40)])
	path := fmt.Sprintf("podtimeline-%s-%s.jsonl", cmp.Or(name, "pods"), time.Now().Format("20060102-150405"))
	write := m.source.journal().Snapshot(t.Now)
	return func() tea.Msg {
		if err := write(path); err != nil {
			return notice(draw.Text(draw.Alarm, "Not saved: "+err.Error()))
		}
		return notice(draw.Text(draw.Good, "Saved to "+path))
	}
}
