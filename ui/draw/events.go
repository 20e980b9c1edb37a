package draw

import (
	"fmt"
	"strings"
	"time"

	"podtimeline/ui/view"
	"podtimeline/watch/timeline"
)

// EventLines describes an event in full.
func EventLines(e *timeline.Event, clock view.Clock, width int) []Line {
	role, message := Muted, view.EventMessage(e.Message)
	if e.Warning {
		role = Warn
	}
	if e.Container != "" {
		message = e.Container + ": " + message
	}
	tell := clock.Tell
	if e.Within > 0 {
		tell = func(at time.Time) string { return "~" + strings.TrimPrefix(clock.Tell(at), "+") }
	}
	if e.Count > 1 {
		message += fmt.Sprintf(" (×%d since %s)", e.Count, tell(e.First))
	}
	when := Text(Muted, tell(e.Last))
	reason := Text(role, e.Reason).Fit(min(max(Width(e.Reason), 9), width/4))
	return Hang(when.Fit(max(when.Width(), 8)+1).Join(reason).Add(Plain, " "), Plain, message, width)
}

// EventIn is EventLines in at most some rows.
func EventIn(e timeline.Event, clock view.Clock, rows, width int) []Line {
	if lines := EventLines(&e, clock, width); len(lines) <= rows {
		return lines
	}
	return shortenedToFit(view.EventMessage(e.Message), rows, width, func(message string) []Line {
		e.Message = message
		return EventLines(&e, clock, width)
	})
}
