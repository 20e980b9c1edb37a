package diagnose

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
)

var _ = register(rule[schedulingGates]{
	Code:     "gated",
	Rank:     cannotSchedule + 2,
	Needs:    evidence.Columns,
	Statuses: []string{corev1.PodReasonSchedulingGated},
	Pod:      checkGated,
	Words:    wordGated,
})

type schedulingGates struct{ names []string }

func checkGated(p *pod) *schedulingGates {
	if p.isScheduled() || !p.isGated() {
		return nil
	}
	f := &schedulingGates{}
	for _, gate := range p.Object.Spec.SchedulingGates {
		f.names = append(f.names, gate.Name)
	}
	return f
}

func wordGated(f schedulingGates) Finding {
	return Finding{
		Summary: human.Because("Scheduling is held by a gate", strings.Join(f.names, ", ")),
		Next:    advice("Check the controller that added the gate, which must remove it."),
	}
}
