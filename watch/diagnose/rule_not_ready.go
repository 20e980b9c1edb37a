package diagnose

import (
	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
)

// notReady is for a container that was ready and is not now, and a pod that a readiness gate holds back.
var notReady = register(rule[unready]{
	Code:            "not-ready",
	Rank:            degraded + 6,
	Needs:           evidence.Columns | evidence.Counts,
	Reasons:         []string{"Unhealthy"},
	Statuses:        []string{"NotReady", "Running"},
	Pod:             checkReadinessGate,
	Container:       checkNotReady,
	ContainerEvents: checkNotReadyInEvents,
	Words:           wordNotReady,
})

type unready struct {
	who
	failingProbe
	byEventsAlone bool
	// byGate means that it is no container's doing. The message is the pod's condition's.
	byGate  bool
	message string
}

func checkReadinessGate(p *pod) *unready {
	if ready := p.Condition(corev1.PodReady); ready.Reason == "ReadinessGatesNotReady" && p.hasLasted(p.LastStart()) {
		return &unready{byGate: true, message: ready.Message}
	}
	return nil
}

func checkNotReady(c container) *unready {
	if !c.isUnready() || !c.wasReadyInThisRun() {
		return nil
	}
	return &unready{who: c.who(), failingProbe: c.failingReadiness()}
}

func checkNotReadyInEvents(c container) *unready {
	e := c.probeFailure("readiness", nil)
	if !c.pod.stillHolds(e) {
		return nil
	}
	// Without a row to show it unready, the failures may be those of a container that was starting.
	since := e.First
	if started := c.lastEvent("Started", ""); started != nil {
		since = started.Last
	}
	if failsForLong := c.pod.isRecent(e) && e.Last.Sub(since) >= patience; c.pod.Lacks(evidence.Columns) && !failsForLong {
		return nil
	}
	return &unready{who: c.who(), failingProbe: c.explainProbe("readiness", e, nil), byEventsAlone: true}
}

func wordNotReady(f unready) Finding {
	switch {
	case f.byGate:
		return Finding{
			Summary: human.Because("Its containers are ready, but a readiness gate is not", f.message), Message: f.message,
			Next: advice("Check the controller that owns the gate."),
		}
	case f.byEventsAlone:
		return f.finding(f.says("has lately failed its readiness probe"), checkReadiness)
	}
	return f.finding(f.says("is running but fails its %s probe", f.probe), checkReadiness)
}
