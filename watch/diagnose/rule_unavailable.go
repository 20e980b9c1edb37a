package diagnose

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"podtimeline/watch/evidence"
	"podtimeline/watch/kinds"
)

// This rule is for a Deployment whose pods, which would say why, are not known.
var _ = register(rule[downDeployment]{
	Code:     "unavailable",
	Rank:     workloadFails + 2,
	Needs:    evidence.Workloads,
	Workload: checkUnavailable,
	Words:    wordUnavailable,
})

type downDeployment struct {
	subject            string
	available, desired int32
	describePods       string
}

func checkUnavailable(w Workload) *downDeployment {
	d, isDeployment := w.Object.(*appsv1.Deployment)
	if !isDeployment || len(w.Pods) > 0 || !w.Lacks(evidence.AllObjects) || !kinds.HasRolledOut(d) {
		return nil
	}
	if kinds.DeploymentCondition(d, appsv1.DeploymentAvailable).Status != corev1.ConditionFalse {
		return nil
	}
	selector, _ := kinds.SelectorOf(d)
	return &downDeployment{w.Subject, d.Status.AvailableReplicas, ptr.Deref(d.Spec.Replicas, 1), w.Kubectl("describe pods -l %s", selector)}
}

func wordUnavailable(f downDeployment) Finding {
	return Finding{
		Summary: fmt.Sprintf("%s had rolled out, and is now unavailable: %d of %d available.", f.subject, f.available, f.desired),
		Next:    Step{Advice: "Its pods say why", Command: f.describePods},
	}
}
