package diagnose

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

// stalled gives a pod whose start has stalled its latest warning, whatever that is.
var stalled = register(rule[timeline.Event]{
	Code:      "stalled",
	Rank:      cannotStart + 8,
	Needs:     evidence.Columns | evidence.Events,
	Statuses:  []string{"Pending", "ContainerCreating", "PodInitializing"},
	Otherwise: checkStalled,
	Words:     wordStalled,
})

// mayStall leaves out the warnings that hold nothing up, or that another rule would have taken.
func mayStall(e *timeline.Event) bool {
	isAnothers := slices.Contains([]string{"FailedScheduling", "Unhealthy", "BackOff"}, e.Reason)
	return e.Warning && !isAnothers && !slices.Contains(routineWarnings, e.Reason)
}

func checkStalled(p *pod) *timeline.Event {
	if !p.isStarting() {
		return nil
	}
	e := p.LastEventOf("", func(e *timeline.Event) bool {
		return slices.Contains(startSteps, e.Reason) || mayStall(e) && p.hasLasted(e.First)
	})
	if hasMovedOn := e == nil || !e.Warning; hasMovedOn {
		return nil
	}
	return e
}

func (p *pod) isStarting() bool {
	if p.Lacks(evidence.Status) {
		// That it has no Started event says nothing once the events of its start have expired.
		byRow := !p.Lacks(evidence.Columns) && p.Columns.Status != "Running" && p.Columns.Restarts == 0
		return (byRow || p.LastEvent("Scheduled") != nil) && p.LastEvent("Started") == nil
	}
	isWaiting := func(c *timeline.Container) bool { return c.Waiting() != nil && c.Kind != timeline.Ephemeral }
	isBusy := func(c *timeline.Container) bool { return c.Kind == timeline.Init && c.Running() }
	waits := p.Object.Status.Phase == corev1.PodPending || slices.ContainsFunc(p.Containers, isWaiting)
	return waits && !p.Done() && !slices.ContainsFunc(p.Containers, isBusy)
}

func wordStalled(e timeline.Event) Finding {
	return Finding{
		Summary: human.Because("Start-up is held up by "+e.Reason, e.Message), Message: e.Message,
		Next: advice("Fix what the warning names; the kubelet keeps trying."),
	}
}
