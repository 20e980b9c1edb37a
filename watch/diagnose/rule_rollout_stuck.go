package diagnose

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"

	"podtimeline/watch/evidence"
	"podtimeline/watch/kinds"
)

// RolloutStuck is for a Deployment that is paused on its way, or past its progress deadline.
var RolloutStuck = register(rule[stuckRollout]{
	Code:     "rollout-stuck",
	Rank:     heldBack,
	Needs:    evidence.Workloads,
	Workload: checkRolloutStuck,
	Words:    wordRolloutStuck,
})

type stuckRollout struct {
	subject, waitsFor string
	// resume is the command for one that is paused.
	resume string
}

func checkRolloutStuck(w Workload) *stuckRollout {
	d, isDeployment := w.Object.(*appsv1.Deployment)
	switch {
	case !isDeployment:
	case d.Spec.Paused && !w.IsComplete:
		return &stuckRollout{resume: w.Kubectl("rollout resume %s", w.title())}
	case kinds.IsPastDeadline(d):
		return &stuckRollout{subject: w.Subject, waitsFor: w.WaitsFor()}
	}
	return nil
}

func wordRolloutStuck(f stuckRollout) Finding {
	if f.resume != "" {
		return Finding{
			Summary: "The rollout is paused, and waits for someone to resume it.", Next: Step{Command: f.resume}, IsOfNextRevision: true,
		}
	}
	return Finding{
		Summary: fmt.Sprintf("%s is past its progress deadline, and waits for %s.", f.subject, f.waitsFor),
		Next:    advice("If it is only slow, raise progressDeadlineSeconds."),
	}
}
