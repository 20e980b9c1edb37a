package timeline

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// maxEvents is the most distinct events kept for a pod. Past it the one that
// occurred longest ago is dropped; its marks stay.
const maxEvents = 256

// Event is a Kubernetes event, which may have occurred many times.
type Event struct {
	First, Last time.Time
	Count       int
	Warning     bool
	Reason      string
	Message     string
	Container   string // empty for an event about the whole pod

	// Undated is the time up to which it had repeated before it was first seen.
	Undated time.Time

	key, name string
}

// eventOf reads both styles of event: the kubelet's, with a count and timestamps
// in seconds, and the scheduler's, with eventTime and a series.
func eventOf(e *corev1.Event) Event {
	v := Event{
		First:   cmp.Or(known(e.FirstTimestamp.Time), known(e.EventTime.Time), known(e.LastTimestamp.Time), known(e.CreationTimestamp.Time)),
		Count:   max(int(e.Count), 1),
		Warning: e.Type == corev1.EventTypeWarning,
		Reason:  e.Reason,
		Message: strings.TrimSpace(strings.TrimPrefix(e.Message, "(combined from similar events): ")),
		name:    e.Name,
		key:     cmp.Or(string(e.UID), e.Name, e.Reason+e.Message),
	}
	v.Last = latest(v.First, known(e.LastTimestamp.Time))
	if e.Series != nil {
		v.Last = latest(v.Last, known(e.Series.LastObservedTime.Time))
		v.Count = max(v.Count, int(e.Series.Count))
	}
	v.First, v.Last = v.First.Truncate(time.Second), v.Last.Truncate(time.Second)
	if _, name, ok := strings.Cut(e.InvolvedObject.FieldPath, "{"); ok {
		v.Container = strings.TrimSuffix(name, "}")
	}
	return v
}

// follows orders events. Within a second the name decides: it ends in the time of
// the first occurrence, in nanoseconds.
func (e *Event) follows(other *Event) bool {
	return cmp.Or(e.Last.Compare(other.Last), cmp.Compare(e.name, other.name)) > 0
}

func (p *Pod) addEvent(object *corev1.Event, now time.Time) {
	e := eventOf(object)
	e.First, e.Last = cmp.Or(e.First, now), cmp.Or(e.Last, now)
	before := 0
	if i := slices.IndexFunc(p.Events, func(old Event) bool { return old.key == e.key }); i >= 0 {
		if before = p.Events[i].Count; e.Count <= before {
			return
		}
		e.Undated = p.Events[i].Undated
		p.Events = slices.Delete(p.Events, i, i+1)
	} else if e.Count > 1 {
		first := e
		first.Last, first.Count, before = e.First, 1, 1
		p.mark(first, 1)
		if e.Count > 2 {
			e.Undated = e.Last
		}
	}
	p.mark(e, e.Count-before)
	i := len(p.Events)
	for i > 0 && p.Events[i-1].follows(&e) {
		i--
	}
	if p.Events = slices.Insert(p.Events, i, e); len(p.Events) > maxEvents {
		p.Events, p.eventsDropped = slices.Delete(p.Events, 0, 1), true
	}
}

// mark notes an event's latest occurrence, which stands for n new ones.
func (p *Pod) mark(e Event, n int) {
	p.Marks.insert(e, func(other *Event) bool { return other.follows(&e) })
	if e.Reason == "Started" && p.kubelet == unknownKubelet {
		p.kubelet = kubeletByWording(e.Message)
	}
	c := p.Container(e.Container)
	switch {
	case c == nil:
	case e.Reason == "Killing", e.Reason == hookFailed:
		c.addKill(e)
	case e.Reason == "Pulling" && c.pulling.To.IsZero():
		c.pulling.From = earliest(c.pulling.From, e.Last)
	case e.Reason == "Pulled":
		c.pulling.To, c.pulled = earliest(c.pulling.To, e.Last), latest(c.pulled, e.Last)
	case e.Reason == "Failed" && strings.HasPrefix(e.Message, "Failed to pull image"):
		c.addPullFromEvent(e, n)
	}
}

// lastEvent returns the latest event with one of the reasons, or nil.
func (p *Pod) lastEvent(reasons ...string) *Event {
	for i, e := range slices.Backward(p.Events) {
		if slices.Contains(reasons, e.Reason) {
			return &p.Events[i]
		}
	}
	return nil
}

// probeFailure returns the latest failure of one of a container's probes
// ("Liveness", "Readiness" or "Startup") that began by a time, or nil.
func (p *Pod) probeFailure(container, probe string, by time.Time) *Event {
	for i, e := range slices.Backward(p.Events) {
		if e.Reason == "Unhealthy" && e.Container == container && strings.HasPrefix(e.Message, probe) && !e.First.After(by) {
			return &p.Events[i]
		}
	}
	return nil
}

// probeOutput returns what the probe said in an Unhealthy event.
func probeOutput(e *Event) string {
	if e == nil {
		return ""
	}
	_, output, _ := strings.Cut(e.Message, ":")
	return strings.TrimSpace(output)
}
