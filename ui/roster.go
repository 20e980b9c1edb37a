package ui

import (
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"k8s.io/apimachinery/pkg/types"

	"podtimeline/ui/draw"
)

// rosterView is the state of the screen of many pods.
type rosterView struct {
	// picked names the pod, not its row, because rows reorder. Empty is the first row.
	picked        types.NamespacedName
	first, height int
	filter        query
	view          viewport
}

// shown returns the pods that pass the filter, and the index of the picked one.
func (v *rosterView) shown(all []draw.Subject) ([]draw.Subject, int) {
	if v.filter.text() != "" {
		all = slices.DeleteFunc(slices.Clone(all), func(s draw.Subject) bool {
			return !v.filter.matches(s.Pod.Name.String() + " " + s.Pod.Columns.Status)
		})
	}
	return all, max(slices.IndexFunc(all, func(s draw.Subject) bool { return s.Pod.Name == v.picked }), 0)
}

func (v *rosterView) move(all []draw.Subject, by int) {
	if shown, i := v.shown(all); len(shown) > 0 {
		v.picked = shown[min(max(i+by, 0), len(shown)-1)].Pod.Name
	}
}

func (v *rosterView) press(msg tea.KeyMsg, all []draw.Subject) bool {
	if v.filter.press(msg) {
		return true
	}
	if by, moves := vertical(msg, v.height); moves {
		v.move(all, by)
		return true
	}
	return v.view.press(msg, time.Time{})
}

// layout returns the screen between the header and the footer.
func (v *rosterView) layout(all []draw.Subject, now time.Time, width, height int) []draw.Line {
	shown, picked := v.shown(all)
	roster := draw.RosterOf(all, width)
	axis := v.view.resolve(all, now, width-roster.Gutter()-1)
	lines := []draw.Line{draw.Tally(all).Join(v.filter.label())}
	for _, line := range roster.Heading(axis) {
		lines = append(lines, draw.Blank(1).Join(line))
	}
	detailRows := 0
	if height >= tallFrom {
		detailRows = height / 4
	}
	above := height - wordRows - 1 - detailRows
	v.height = above - len(lines)
	v.first = scrolled(v.first, picked, v.height, len(shown))
	for i, s := range shown[v.first:min(v.first+v.height, len(shown))] {
		mark, role := draw.Blank(1), draw.Plain
		if v.first+i == picked {
			mark, role = draw.Text(draw.Accent, "▸"), draw.Strong
		}
		if lines = append(lines, mark.Join(roster.Row(s, axis, role))); 2*len(all) <= v.height {
			lines = append(lines, nil) // or the lanes run together
		}
	}
	if len(shown) == 0 {
		return append(lines, draw.Text(draw.Muted, " No pod matches the filter."))
	}
	s := shown[picked]
	title := draw.Text(draw.Strong, s.Pod.Name.Name).Addf(draw.Muted, "  %d of %d", picked+1, len(shown))
	latest := momentAt(s, draw.Lane{Container: s.Main}, cursor{})
	lines = slices.Concat(rows(lines, above), []draw.Line{draw.Rule(title, width)}, words(latest, width))
	if detailRows > 0 {
		lines = append(lines, details(latest, width, detailRows)...)
	}
	return lines
}
