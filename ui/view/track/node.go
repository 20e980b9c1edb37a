package track

import (
	"slices"
	"strings"

	"podtimeline/watch/timeline"
)

// Node returns the track of a node's troubles.
func Node(t *timeline.Timeline, node *timeline.Resource) Track {
	const mostRead = 500
	track := listed{title: Title{Topic: OfStretches, Name: node.Name.Name, Note: "node"}}
	for i, state := range node.States.From(node.States.Len() - mostRead) {
		span := Span{From: state.At, To: sooner(node.Gone, t.Now), State: Waiting, Label: strings.Join(state.Troubles, ", ")}
		if next := node.States.At(i + 1); next != nil {
			span.To = next.At
		}
		if len(state.Troubles) == 0 {
			span.State, span.Label = Healthy, "Ready"
		} else if slices.Contains(state.Troubles, timeline.NodeNotReady) {
			span.State = Failing
		}
		track.Spans = append(track.Spans, span)
	}
	if at := node.Rebooted(); !at.IsZero() {
		track.Marks = []Mark{{At: at, Happening: Warning, Label: "rebooted"}}
	}
	return track
}
