package view

import (
	"regexp"
	"slices"
	"strings"

	"podtimeline/watch/timeline"
)

// podInEvent matches how the kubelet names the pod that an event is already about: name_namespace(UID).
var podInEvent = regexp.MustCompile(`( (in|for) pod |[ ]?pod=)?"?[a-z0-9.-]+_[a-z0-9-]+\([0-9a-f-]{32,36}\)"?`)

// EventMessage returns an event's message without the pod's name and UID.
func EventMessage(message string) string {
	if strings.Contains(message, "_") {
		message = podInEvent.ReplaceAllString(message, "")
	}
	return strings.TrimSpace(message)
}

func alike(a, b *timeline.Event) bool {
	return a.Reason == b.Reason && a.Container == b.Container && a.Message == b.Message
}

// FoldedEvents returns a pod's events by their last occurrence, with those that say the same as one.
func FoldedEvents(p *timeline.Pod) (folded []timeline.Event) {
	for _, e := range p.Events {
		if i := slices.IndexFunc(folded, func(old timeline.Event) bool { return alike(&old, &e) }); i >= 0 {
			e.Count += folded[i].Count
			if folded[i].First.Before(e.First) {
				e.First = folded[i].First
			}
			folded = slices.Delete(folded, i, i+1)
		}
		folded = append(folded, e)
	}
	return folded
}

// FoldedEventsUpTo is FoldedEvents as it was at one of the pod's marks, as far back as a screen needs.
func FoldedEventsUpTo(p *timeline.Pod, mark int) (folded []timeline.Event) {
	const mostRead = 256
	for i := mark; i >= max(mark-mostRead, 0); i-- {
		e := p.Marks.At(i)
		if !slices.ContainsFunc(folded, func(later timeline.Event) bool { return alike(&later, e) }) {
			folded = append(folded, *e)
		}
	}
	slices.Reverse(folded)
	return folded
}
