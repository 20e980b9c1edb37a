package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

var _ = register(rule[pendingResize]{
	Code:    "resizing",
	Rank:    degraded + 8,
	Reasons: []string{"ResizeDeferred", "ResizeInfeasible", "ResizeError"},
	Pod:     checkResizing,
	Words:   wordResizing,
})

type pendingResize struct {
	// who is zero if it is of the pod's own resources, or nothing says whose.
	who
	state, message string
	unmet          []string
}

func checkResizing(p *pod) *pendingResize {
	f, since := &pendingResize{state: string(p.Object.Status.Resize)}, time.Time{} // all that 1.32 has
	hasACondition := false
	for _, kind := range []corev1.PodConditionType{corev1.PodResizeInProgress, corev1.PodResizePending} {
		if c := p.Condition(kind); c.Status == corev1.ConditionTrue {
			f.state, f.message, since, hasACondition = cmp.Or(c.Reason, "InProgress"), c.Message, timeline.Known(c.LastTransitionTime.Time), true
		}
	}
	if f.state == "" || p.Done() {
		return nil
	}
	f.unmet = unmetOf(p.Object.Spec.Resources, p.Object.Status.Resources)
	for _, s := range timeline.Statuses(p.Object) {
		if c := p.Container(s.Name); c != nil && len(f.unmet) == 0 && len(unmetOf(&c.Spec.Resources, s.Resources)) > 0 {
			_, changed := c.CurrentSpec()
			f.who, f.unmet, since = container{c, p}.who(), unmetOf(&c.Spec.Resources, s.Resources), cmp.Or(since, changed)
		}
	}
	if len(f.unmet) == 0 && !hasACondition || !p.hasLasted(cmp.Or(since, p.Seen)) {
		return nil
	}
	return f
}

// unmetOf says what was asked and has not been given. Either may be nil, for unknown.
func unmetOf(asked, has *corev1.ResourceRequirements) (words []string) {
	if asked == nil || has == nil {
		return nil
	}
	add := func(kind string, asked, has corev1.ResourceList) {
		for _, name := range slices.Sorted(maps.Keys(asked)) {
			if want, got := asked[name], has[name]; want.Cmp(got) != 0 {
				wanted, given := human.Quantity(name, want), human.Quantity(name, got)
				words = append(words, fmt.Sprintf("%s %s %s was asked, and it has %s", name, kind, wanted, given))
			}
		}
	}
	add("request", asked.Requests, has.Requests)
	add("limit", asked.Limits, has.Limits)
	return words
}

func wordResizing(f pendingResize) Finding {
	lead := "The pod has yet to be resized (" + f.state + ")"
	if f.name != "" {
		lead = f.says("has yet to be resized (%s)", f.state)
	}
	if len(f.unmet) > 0 {
		lead += ": " + strings.Join(f.unmet, "; ")
	}
	return Finding{
		Summary: human.Because(lead, f.message), Container: f.name, Message: f.message,
		Next: advice("Check the node's room, and its kubelet's log."),
	}
}
