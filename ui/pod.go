package ui

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"podtimeline/ui/draw"
)

// podView is the state of the screen of one pod.
type podView struct {
	// lane counts from 1; with 0 the screen keeps to the main container's.
	lane   int
	cursor cursor
	view   viewport
	yaml   yamlText
	log    logText

	firstLane, firstRow int // scroll positions
	// top and bottom are the rows of the picture, and gutter its first column, for the mouse.
	top, bottom, gutter int
}

func (v *podView) laneIndex(s draw.Subject) int {
	lanes := s.Lanes()
	if v.lane > 0 {
		return min(v.lane, len(lanes)) - 1
	}
	return max(slices.Index(lanes, draw.Lane{Container: s.Main}), 0)
}

func (v *podView) moment(s draw.Subject) moment {
	return momentAt(s, s.Lanes()[v.laneIndex(s)], v.cursor)
}

func (v *podView) chooseLane(s draw.Subject, index int) {
	lanes := s.Lanes()
	v.lane = min(max(index, 0), len(lanes)-1) + 1
	v.cursor = v.cursor.moved(s, lanes[v.lane-1])
}

// place puts the cursor somewhere in the current lane, which then stays chosen.
func (v *podView) place(s draw.Subject, c cursor) {
	v.lane, v.cursor = v.laneIndex(s)+1, c
	if !c.at.IsZero() {
		v.view.reveal(c.at)
	} else if v.view.mode == parked {
		v.view.mode = following
	}
}

func (v *podView) step(s draw.Subject, direction, times int) {
	lane, c := s.Lanes()[v.laneIndex(s)], v.cursor
	for range times {
		c = c.stepped(s, lane, direction)
	}
	v.place(s, c)
}

func (v *podView) press(msg tea.KeyMsg, s draw.Subject) bool {
	const page = 10
	switch {
	case key.Matches(msg, keyLeft):
		v.step(s, -1, 1)
	case key.Matches(msg, keyRight):
		v.step(s, 1, 1)
	case key.Matches(msg, keyPageUp):
		v.step(s, -1, page)
	case key.Matches(msg, keyPageDown):
		v.step(s, 1, page)
	case key.Matches(msg, keyUp):
		v.chooseLane(s, v.laneIndex(s)-1)
	case key.Matches(msg, keyDown):
		v.chooseLane(s, v.laneIndex(s)+1)
	case key.Matches(msg, keyFirst):
		v.place(s, firstStop(s, s.Lanes()[v.laneIndex(s)]))
	case key.Matches(msg, keyLast), key.Matches(msg, keyBack) && !v.cursor.at.IsZero():
		v.place(s, cursor{})
	case key.Matches(msg, keyFollow):
		v.cursor = cursor{}
		return v.view.press(msg, v.cursor.at)
	default:
		return v.view.press(msg, v.cursor.at)
	}
	return true
}

// roll zooms about the pointer when it is over the picture, and steps elsewhere.
func (v *podView) roll(msg tea.MouseMsg, s draw.Subject) {
	if msg.Y >= v.top && msg.Y < v.bottom || msg.Shift {
		v.view.roll(msg, v.view.axis.Time(max(msg.X-v.gutter, 0)))
	} else {
		v.step(s, wheel(msg), 1)
	}
}
