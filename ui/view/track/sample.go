package track

import "time"

// describer returns what went on at a moment, with To set to when that may have changed, or zero.
type describer func(at time.Time) Span

// sample covers from to to with spans, asking at most about once a grain. A span shorter than a
// grain keeps its length, and whatever is found a grain later fills the rest.
func sample(w Window, from, to time.Time, describe describer) (spans []Span) {
	if to.Before(w.From) || !from.Before(w.To()) {
		return nil
	}
	from, to = later(from, w.From), sooner(to, w.To())
	for at := from; ; {
		span := describe(at)
		span.From, span.To = from, sooner(span.To, to)
		spans = extend(spans, span)
		if !at.Before(to) {
			return spans
		}
		from, at = span.To, sooner(later(span.To, at.Add(w.Grain)), to)
	}
}

// extend adds a span, or lengthens the last if it says the same.
func extend(spans []Span, span Span) []Span {
	if n := len(spans); n > 0 && spans[n-1].saysTheSame(span) {
		spans[n-1].To = span.To
		return spans
	}
	return append(spans, span)
}

func (s Span) saysTheSame(other Span) bool {
	return s.State == other.State && s.Label == other.Label && s.run == other.run
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// sooner takes the zero time for never.
func sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// upcoming returns a time if it is after now, and else never.
func upcoming(at, now time.Time) time.Time {
	if at.After(now) {
		return at
	}
	return time.Time{}
}
