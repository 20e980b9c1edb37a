package ui

import (
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"k8s.io/apimachinery/pkg/types"

	"podtimeline/ui/draw"
)

// rosterPage is many pods on one axis, and under them what is wrong with the picked one.
type rosterPage struct {
	*model
	all []draw.Subject
	// picked names the pod, not its row, because rows reorder. Empty is the first row.
	picked types.NamespacedName
	filter query
	view   viewport

	// These are as last laid out.
	first   int
	picture draw.Picture
}

// tallyRows is what stands above the picture.
const tallyRows = 1

func (r *rosterPage) refresh() bool {
	r.all = draw.Subjects(r.source.timeline())
	for i := range r.all {
		r.all[i].Times = r.times
	}
	return true
}

func (r *rosterPage) subjects() ([]draw.Subject, bool) { return r.all, false }
func (r *rosterPage) query() *query                    { return &r.filter }

// shown returns the pods that pass the filter, and the index of the picked one.
func (r *rosterPage) shown() ([]draw.Subject, int) {
	shown := r.all
	if r.filter.text() != "" {
		shown = slices.DeleteFunc(slices.Clone(shown), func(s draw.Subject) bool {
			return !r.filter.matches(s.Pod.Name.String() + " " + s.Pod.Columns.Status)
		})
	}
	return shown, max(slices.IndexFunc(shown, func(s draw.Subject) bool { return s.Pod.Name == r.picked }), 0)
}

func (r *rosterPage) keys() keyMap {
	shown, _ := r.shown()
	if len(shown) == 0 {
		return r.filter.keys("filter")
	}
	return slices.Concat(
		listKeys("choose a row", "pod", len(r.picture.Rows), r.move),
		keyMap{on("enter", "enter", "open the pod", simply(func() { r.push(r.pick()) })).hinted("open")},
		r.filter.keys("filter"),
		paneKeys(func(kind paneKind) { r.push(newPanePage(r.pick(), kind)) }),
		r.view.keys(time.Time{}, func() {}),
	)
}

func (r *rosterPage) move(by int) {
	if shown, i := r.shown(); len(shown) > 0 {
		r.picked = shown[min(max(i+by, 0), len(shown)-1)].Pod.Name
	}
}

// pick returns the page of the picked pod, which stays picked when the rows reorder.
func (r *rosterPage) pick() *podPage {
	shown, i := r.shown()
	r.picked = shown[i].Pod.Name
	pod := newPodPage(r.model, r.picked)
	pod.refresh()
	return pod
}

func (r *rosterPage) mouse(msg tea.MouseMsg) {
	switch row := r.picture.RowAt(msg.Y - tallyRows); {
	case isClick(msg) && row != nil:
		_, picked := r.shown()
		r.move(row.Index - picked)
	case wheel(msg) == 0:
	case msg.Shift:
		r.view.pan(wheel(msg))
	default:
		r.move(wheel(msg))
	}
}

func (r *rosterPage) layout(width, height int, drawn *draw.Drawn) []draw.Line {
	if len(r.all) == 0 && r.source.loading() {
		return nil
	}
	if len(r.all) == 0 {
		return []draw.Line{nil, draw.Text(draw.Muted, "Waiting for a pod to appear…")}
	}
	shown, picked := r.shown()
	lines := []draw.Line{draw.Tally(r.all).Join(r.filter.label())}

	// The picked pod keeps its words and some of its lines, however many pods there are.
	room := height - tallyRows - max(height*2/5, 1+wordRows+3)
	r.first = scrolled(r.first, picked, room-draw.RulerRows, len(shown))
	r.picture = draw.RosterOf(r.all, width).Picture(shown, draw.Frame{Width: width, Height: room, First: r.first, Picked: picked})
	r.picture.Axis = r.view.resolve(r.all, r.source.timeline().Now, r.picture.Room())
	lines = append(lines, r.picture.Lines(time.Time{}, drawn)...)
	if len(shown) == 0 {
		return append(lines, draw.Text(draw.Muted, " No pod matches the filter."))
	}

	pod := podPage{model: r.model, name: shown[picked].Pod.Name, subject: shown[picked], lane: followMain}
	m := pod.moment()
	title := draw.Text(draw.Strong, pod.name.Name).Addf(draw.Muted, "  %d of %d", picked+1, len(shown))
	lines = append(lines, draw.Rule(title, width))
	lines = append(lines, slices.DeleteFunc(words(m, width), func(line draw.Line) bool { return line == nil })...)
	switch room = height - len(lines); {
	case width >= wideFrom:
		return append(lines, pod.besideFigures(m, width, room, drawn)...)
	case room > 2*leastBelow:
		return append(lines, pod.below(m, width, room, drawn)...)
	}
	return append(lines, details(m, width, room)...)
}
