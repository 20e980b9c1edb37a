package draw

import (
	"strings"
	"time"

	"podtimeline/ui/view"
	"podtimeline/watch/timeline"
)

// Side is one of several recordings that are shown from their starts. Each keeps its own
// timeline and its true times: only its tracks are moved, as they are drawn.
type Side struct {
	view.Scene
	Label string
	// Origin is its moment that stands at +0s.
	Origin time.Time
	// Ended means that its recording has no more after the scene's now.
	Ended bool
}

// SideOf returns a whole recording as a side.
func SideOf(label string, whole *timeline.Timeline) Side {
	scene := view.SceneOf(whole, view.ByAge)
	return Side{Scene: scene, Label: label, Origin: originOf(scene), Ended: true}
}

// originOf is the creation of what was recorded or, if that is older than the recording, the recording's start.
func originOf(s view.Scene) time.Time {
	const creationLag = 2 * time.Second // a creation time is cut to the second, and seen a little later
	if len(s.Subjects) == 0 && s.Workload == nil {
		return s.Start
	}
	created := s.Clock().Origin
	isOlder := s.Start.Sub(created) > creationLag
	if isOlder && !s.Source.Saved { // saved output is one moment, with all of its history before it
		return s.Start
	}
	return created
}

// Elapsed returns how far the side has come from its origin.
func (s Side) Elapsed() time.Duration { return s.Now.Sub(s.Origin) }

// commonOrigin is where every side begins. It is undated, since no one time of day is true of them all.
var commonOrigin = timeline.NoDate

func (s Side) shift() time.Duration { return commonOrigin.Sub(s.Origin) }

// IsCommon reports whether a clock is that of a Comparison, rather than of one timeline.
func IsCommon(c view.Clock) bool { return c.Origin.Equal(commonOrigin) }

// Comparison is sides on one axis.
type Comparison []Side

// Title names the sides.
func (c Comparison) Title() string {
	var labels []string
	for _, s := range c {
		labels = append(labels, s.Label)
	}
	return strings.Join(labels, " beside ")
}

// Heading is Title, and how the sides are lined up if there is room for that.
func (c Comparison) Heading(width int) Line { return placeLine(width, c.Title(), "from their starts") }

// Clock tells times from the common start. Its now is that of the side that has come furthest.
func (c Comparison) Clock() view.Clock {
	var elapsed time.Duration
	for _, s := range c {
		elapsed = max(elapsed, s.Elapsed())
	}
	return view.Clock{Origin: commonOrigin, Now: commonOrigin.Add(elapsed), Times: view.Relative}
}

// Extent returns the clock, and the times that show every side from its start.
func (c Comparison) Extent() (clock view.Clock, from, to time.Time) {
	to = commonOrigin
	for _, s := range c {
		_, _, end := s.Extent(false)
		if s.Ended && end.After(s.Now) {
			end = s.Now
		}
		if end = end.Add(s.shift()); end.After(to) {
			to = end
		}
	}
	return c.Clock(), commonOrigin, to
}
