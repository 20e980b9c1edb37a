package track

import (
	"time"

	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

// wait is the part of a back-off that is in the window, and when it began.
type wait struct{ began, from, to time.Time }

// waitsIn splits the spans of back-off at the failures within them.
func (l life) waitsIn(spans []Span) (waits []wait) {
	for _, span := range spans {
		if span.State != BackOff {
			continue
		}
		// Two equal waits around a run too short to be sampled are one span.
		const mostInOneSpan = 64
		for n, at := 0, span.From; n < mostInOneSpan && at.Before(span.To); n++ {
			began, ends := l.waitAround(at)
			to := sooner(ends, span.To)
			if !began.IsZero() {
				waits = append(waits, wait{began, at, to})
			}
			at = to
		}
	}
	return waits
}

// waitAround returns the failure before a moment, and the next; either can be zero.
func (l life) waitAround(at time.Time) (began, ends time.Time) {
	runs, pulls := &l.container.Runs, &l.container.Pulls
	run := runs.Search(func(r *timeline.Run) bool { return !r.Ended || r.To.After(at) })
	pull := pulls.Search(func(p *timeline.Pull) bool { return p.At.After(at) })
	if r := runs.At(run - 1); r != nil {
		began = r.To
	}
	if p := pulls.At(pull - 1); p != nil {
		began = later(began, p.At)
	}
	if r := runs.At(run); r != nil {
		ends = r.To
	}
	if p := pulls.At(pull); p != nil {
		ends = sooner(ends, p.At)
	}
	return began, ends
}

// timeWaited is how long the container had been waiting by the end of each grain. A
// back-off that doubles is a row of ramps, each twice as high as the last.
func timeWaited(w Window, waits []wait) Series {
	if len(waits) == 0 {
		return Series{}
	}
	// A low top would make the first seconds of a wait look like a long one.
	top := 10 * time.Second
	waited := make([]time.Duration, w.Grains)
	for _, each := range waits {
		top = max(top, each.to.Sub(each.began))
		for grain := w.grainOf(each.from); grain < w.Grains && w.edge(grain).Before(each.to); grain++ {
			waited[grain] = max(waited[grain], sooner(w.edge(grain+1), each.to).Sub(each.began))
		}
	}
	series := Series{Values: make([]float64, w.Grains), Top: human.Duration(top)}
	for grain, d := range waited {
		series.Values[grain] = float64(d) / float64(top)
	}
	return series
}
