package ui

import (
	"sort"
	"time"

	"podtimeline/ui/view"
	"podtimeline/ui/view/track"
)

// cursor is a stop in one lane: a STATUS, a run or an event. It holds the index
// as well as the time because two runs can share a second. The zero cursor is now.
type cursor struct {
	at          time.Time
	life, index int
}

func (c cursor) isNow() bool { return c.at.IsZero() }

// lanes is a pod, and the one of its tracks that the cursor moves along.
type lanes struct {
	view.Subject
	track track.Track
}

func (l lanes) stops(life int) track.Stops { return l.track.Stops(l.Lives[life]) }

// settled returns the cursor's place among the pod's lives as they now are. The
// index is -1 when the lane has no stop by then.
func (l lanes) settled(c cursor) cursor {
	if rewoundPast := c.at.After(l.Timeline.Now) || c.life >= len(l.Lives); c.isNow() || rewoundPast {
		return l.now()
	}
	c.index = min(c.index, l.stops(c.life).Len-1)
	return c
}

// now is the lane's latest stop, or the run that the headline speaks of.
func (l lanes) now() cursor {
	life := len(l.Lives) - 1
	if title := l.track.Title(); title.Topic == track.OfContainer {
		if c := l.Pod.Container(title.Name); c.Runs.Len() > 0 {
			return cursor{life: life, index: l.HeadlineRun(c)}
		}
	}
	return cursor{life: life, index: l.stops(life).Len - 1}
}

// atSameTime brings a cursor over from another lane.
func (l lanes) atSameTime(c cursor) cursor {
	if c = l.settled(c); !c.isNow() {
		c.index = l.indexAt(c.life, c.at)
	}
	return c
}

// indexAt returns the stop that stands for a time: the run in progress, or else the last stop by then.
func (l lanes) indexAt(life int, at time.Time) int {
	if title := l.track.Title(); title.Topic == track.OfContainer {
		if c := l.Lives[life].Container(title.Name); c != nil && c.Runs.Len() > 0 {
			return c.RunAt(at)
		}
	}
	stops := l.stops(life)
	return sort.Search(stops.Len, func(i int) bool { return stops.At(i).After(at) }) - 1
}

// nearest returns the cursor for a click in a cell: on a stop in that cell, or else on the one that stands for it.
func (l lanes) nearest(middle time.Time, cell time.Duration) cursor {
	at := middle.Add(cell/2 - 1)
	life := max(sort.Search(len(l.Lives), func(i int) bool { return l.Lives[i].Created.After(at) })-1, 0)
	stops := l.stops(life)
	if stops.Len == 0 || middle.Add(-cell).After(l.Timeline.Now) {
		return cursor{}
	}
	index := max(l.indexAt(life, at), 0)
	if index > 0 && stops.At(index).After(at) && stops.At(index-1).After(at.Add(-cell)) {
		index--
	}
	return cursor{stops.At(index), life, index}
}

// stepped returns the cursor one stop back (-1) or forward (1). Past the last is now.
func (l lanes) stepped(c cursor, direction int) cursor {
	c = l.settled(c)
	for life := c.life; life >= 0 && life < len(l.Lives); life += direction {
		stops, index := l.stops(life), c.index+direction
		if life < c.life {
			index = stops.Len - 1
		} else if life > c.life {
			index = 0
		}
		if index >= 0 && index < stops.Len {
			return cursor{stops.At(index), life, index}
		}
	}
	if direction > 0 {
		return cursor{}
	}
	return l.first()
}

func (l lanes) first() cursor {
	for life := range l.Lives {
		if stops := l.stops(life); stops.Len > 0 {
			return cursor{stops.At(0), life, 0}
		}
	}
	return cursor{}
}
