package ui

import (
	"time"

	"podtimeline/watch/explain"
)

// titleAndBell keeps what the screen tells someone who is looking elsewhere: the title and the bell.
type titleAndBell struct {
	title string
	// bell is nil unless it was asked for.
	bell *bell
	// lookedAt is the second of the latest look, and saw the timeline's now at that look.
	lookedAt, saw time.Time
}

// update takes a pass over every pod. So while the source is moving it does that only once a second.
func (l *titleAndBell) update(s source, now time.Time, explained func() *explain.Story) {
	t, second := s.timeline(), now.Truncate(time.Second)
	if s.loading() {
		l.title = loadingTitle(t)
		return
	}
	if s.moving() && second.Equal(l.lookedAt) {
		return
	}
	if !s.moving() && t.Now.Equal(l.saw) {
		return
	}
	l.lookedAt, l.saw = second, t.Now
	story := explained()
	l.title = titleOf(story)
	if l.bell != nil {
		l.bell.notice(story)
	}
}

// rings returns how many times the bell has been due so far.
func (l *titleAndBell) rings() int {
	if l.bell == nil {
		return 0
	}
	return l.bell.rings
}
