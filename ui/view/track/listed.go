package track

import (
	"podtimeline/watch/timeline"
)

// listed is a track with so little on it that it is made whole, and then cut to each window.
type listed struct {
	title Title
	Slice
}

func (l listed) Title() Title            { return l.title }
func (listed) Stops(*timeline.Pod) Stops { return Stops{} }
func (l listed) isEmpty() bool           { return len(l.Spans)+len(l.Marks) == 0 }

func (l listed) In(w Window) (slice Slice) {
	for _, span := range l.Spans {
		if !span.To.Before(w.From) && span.From.Before(w.To()) {
			span.From, span.To = later(span.From, w.From), sooner(span.To, w.To())
			slice.Spans = append(slice.Spans, span)
		}
	}
	for _, mark := range l.Marks {
		if !mark.At.Before(w.From) && mark.At.Before(w.To()) {
			slice.Marks = append(slice.Marks, mark)
		}
	}
	return slice
}
