package ui

import (
	"sort"
	"time"

	"podtimeline/ui/draw"
	"podtimeline/watch/timeline"
)

// cursor is a change in one lane: a STATUS, a run or an event. It holds the index
// as well as the time because two runs can share a second. The zero cursor is now.
type cursor struct {
	at          time.Time
	life, index int
}

// stops returns the number of changes that a lane has in one life, and the time of each.
func stops(p *timeline.Pod, lane draw.Lane) (int, func(int) time.Time) {
	if lane.Events {
		return p.Marks.Len(), func(i int) time.Time { return p.Marks.At(i).Last }
	}
	if lane.Container == nil {
		return p.Statuses.Len(), func(i int) time.Time { return p.Statuses.At(i).At }
	}
	switch c := p.Container(lane.Container.Name); {
	case c == nil:
		return 0, nil
	case c.Runs.Len() == 0:
		return c.Holds.Len(), func(i int) time.Time { return c.Holds.At(i).From }
	default:
		return c.Runs.Len(), func(i int) time.Time { return c.Runs.At(i).End(time.Time{}) }
	}
}

// in returns the cursor's place among the subject's lives as they now are. The
// index is -1 when the lane has no change by then.
func (c cursor) in(s draw.Subject, lane draw.Lane) cursor {
	if c.at.IsZero() || c.at.After(s.Timeline.Now) || c.life >= len(s.Lives) {
		n, _ := stops(s.Pod, lane)
		return cursor{life: len(s.Lives) - 1, index: n - 1}
	}
	n, _ := stops(s.Lives[c.life], lane)
	c.index = min(c.index, n-1)
	return c
}

// moved returns the cursor in another lane, at the same time.
func (c cursor) moved(s draw.Subject, lane draw.Lane) cursor {
	if c = c.in(s, lane); c.at.IsZero() {
		return c
	}
	p := s.Lives[c.life]
	n, at := stops(p, lane)
	c.index = sort.Search(n, func(i int) bool { return at(i).After(c.at) }) - 1
	if n > 0 && lane.Container != nil && p.Container(lane.Container.Name).Runs.Len() > 0 {
		c.index = p.Container(lane.Container.Name).RunAt(c.at)
	}
	return c
}

// stepped returns the cursor one change back (-1) or forward (1). Past the last is now.
func (c cursor) stepped(s draw.Subject, lane draw.Lane, direction int) cursor {
	c = c.in(s, lane)
	for life, index := c.life, c.index+direction; life >= 0 && life < len(s.Lives); life += direction {
		n, at := stops(s.Lives[life], lane)
		if life != c.life {
			index = map[int]int{-1: n - 1, 1: 0}[direction]
		}
		if index >= 0 && index < n {
			return cursor{at(index), life, index}
		}
	}
	if direction > 0 {
		return cursor{}
	}
	return firstStop(s, lane)
}

func firstStop(s draw.Subject, lane draw.Lane) cursor {
	for life, p := range s.Lives {
		if n, at := stops(p, lane); n > 0 {
			return cursor{at(0), life, 0}
		}
	}
	return cursor{}
}
