package draw

import (
	"time"

	"podtimeline/ui/internal/track"
	"podtimeline/watch/timeline"
)

// Lane is one row of a pod's picture.
//
// Deprecated: use Subject.Picture.
type Lane struct {
	// Container is nil for the STATUS lane and the event lane.
	Container *timeline.Container
	Events    bool
}

func (l Lane) track(history track.Pod) track.Track {
	switch {
	case l.Events:
		return track.Events(history)
	case l.Container == nil:
		return track.Status(history)
	}
	return track.Container(history, l.Container)
}

// Lanes returns a pod's lanes, top to bottom.
//
// Deprecated: use Subject.Picture.
func (s Subject) Lanes() []Lane {
	lanes := []Lane{{}}
	for _, c := range s.Pod.Containers {
		lanes = append(lanes, Lane{Container: c})
	}
	return append(lanes, Lane{Events: true})
}

// Title returns the lane's name within width, with the container's kind unless it is an app.
func (l Lane) Title(role Role, width int) Line {
	return TrackTitle(l.track(track.Pod{}).Title(), role, width)
}

// Gutter returns the width of the lanes' names, with a space after.
//
// Deprecated: use Picture.Gutter.
func Gutter(lanes []Lane, width int) (gutter int) {
	for _, l := range lanes {
		gutter = max(gutter, l.Title(Plain, width/4).Width())
	}
	return gutter + 1
}

// Draw returns one of the subject's lanes.
//
// Deprecated: use Picture.Lines.
func (s Subject) Draw(l Lane, a Axis) Line {
	row := Row{Track: l.track(s.history()), Height: 1, Groups: []string{""}}
	return Picture{Axis: a, Rows: []Row{row}}.Lines(time.Time{}, &Drawn{})[RulerRows]
}

// Heading returns the ruler, with the columns' names before it.
//
// Deprecated: use Roster.Picture.
func (r Roster) Heading(a Axis) []Line {
	return Picture{Axis: a, Gutter: r.Gutter(), Heading: r.heading()}.Lines(time.Time{}, &Drawn{})
}

// Row returns a pod's columns and the lane of its main container.
//
// Deprecated: use Roster.Picture.
func (r Roster) Row(s Subject, a Axis, role Role) Line {
	rows := s.rosterRows(r.title(s, role), 0, 1)
	return Picture{Axis: a, Gutter: r.Gutter(), Rows: rows}.Lines(time.Time{}, &Drawn{})[RulerRows]
}
