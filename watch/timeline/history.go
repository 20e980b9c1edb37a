package timeline

import (
	"cmp"
	"slices"
	"time"
)

// History is the events of one object.
type History struct {
	// Events has the latest state of each event, by its last occurrence.
	// Marks has every occurrence that is dated, in order.
	Events []Event
	Marks  List[Event]

	dropped bool
}

// occurrence is an event's latest occurrence, which stands for n new ones.
type occurrence struct {
	Event
	n int
}

// add takes a new state of an event, and returns the occurrences that it dates.
func (h *History) add(object sightedEvent, now time.Time) (dated []occurrence) {
	e := eventOf(object.Event)
	e.Within = object.within
	e.First, e.Last = cmp.Or(e.First, now), cmp.Or(e.Last, now)
	before := 0
	switch i := slices.IndexFunc(h.Events, func(old Event) bool { return old.key == e.key }); {
	case i >= 0 && e.Count <= h.Events[i].Count:
		return nil
	case i >= 0:
		before, e.Undated = h.Events[i].Count, h.Events[i].Undated
		h.Events = slices.Delete(h.Events, i, i+1)
	case e.Count > 1:
		first := e
		first.Last, first.Count, before = e.First, 1, 1
		dated = append(dated, occurrence{first, 1})
		if e.Count > 2 {
			e.Undated = e.Last
		}
	}
	dated = append(dated, occurrence{e, e.Count - before})
	for _, o := range dated {
		h.Marks.insert(o.Event, func(other *Event) bool { return other.follows(&o.Event) })
	}
	h.keep(e)
	return dated
}

func (h *History) keep(e Event) {
	i := len(h.Events)
	for i > 0 && h.Events[i-1].follows(&e) {
		i--
	}
	if h.Events = slices.Insert(h.Events, i, e); len(h.Events) > maxEvents {
		h.Events, h.dropped = slices.Delete(h.Events, 0, 1), true
	}
}

func (h *History) clone() History { return History{slices.Clone(h.Events), h.Marks.clone(), h.dropped} }

func (h *History) moveKubeletsEvents(by time.Duration) {
	moved := func(e Event) Event {
		if e.isFromKubelet {
			move(by, &e.First, &e.Last, &e.Undated)
		}
		return e
	}
	before := *h
	*h = History{dropped: h.dropped}
	for _, e := range before.Events {
		h.keep(moved(e))
	}
	for _, e := range before.Marks.From(0) {
		mark := moved(*e)
		h.Marks.insert(mark, func(other *Event) bool { return other.follows(&mark) })
	}
}
