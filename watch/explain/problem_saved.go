package explain

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/timeline"
)

// ClaimUnbound is the code of a claim that was saved without its pod.
const ClaimUnbound timeline.Code = "claim-unbound"

// podlessProblems are those that saved files show without holding the pods or the workload concerned.
func (s *Story) podlessProblems(known []Problem) (problems []Problem) {
	if !s.Source.Saved {
		return nil
	}
	for _, kind := range []string{"ReplicaSet", "StatefulSet", "DaemonSet", "Job"} {
		for _, maker := range s.KnownByEvents(kind) {
			if r := refusalInEvents(&maker.History); r.message != "" && s.mayStillRefuse(kind, maker, r) {
				problems = append(problems, s.refusedByEvents(kind, maker, r))
			}
		}
	}
	for r := range s.Resources() {
		isKnown := slices.ContainsFunc(known, func(p Problem) bool { return p.Node == r.Name.Name })
		if state := r.States.Last(); state != nil && slices.Contains(state.Troubles, timeline.NodeNotReady) && !isKnown {
			summary := strings.TrimSpace(fmt.Sprintf("Node %s is not ready. %s", r.Name.Name, state.Message))
			problems = append(problems, Problem{Code: NodeNotReady, Node: r.Name.Name, Summary: summary, Next: checkNode(r.Name.Name)})
		}
		if len(s.Pods) == 0 {
			problems = append(problems, claimProblem(r)...)
		}
	}
	return problems
}

// mayStillRefuse is false of a maker that is known to have gone, since files that hold others of its kind would hold it too.
func (s *Story) mayStillRefuse(kind string, maker *timeline.Departed, r refusal) bool {
	const longestRetry = 1000 // seconds (client-go's workqueue.DefaultControllerRateLimiter)
	for other := range s.Resources() {
		if other.Kind == kind && other.Name.Namespace == maker.Name.Namespace {
			return false
		}
	}
	deployment, scaledToZero := s.scalerOf(maker)
	if deployment != "" && scaledToZero {
		return false
	}
	return s.Now.Sub(r.last).Seconds() < 2*longestRetry
}

// scalerOf returns the Deployment whose events name a ReplicaSet, and whether the last of them left it no pods to make.
func (s *Story) scalerOf(set *timeline.Departed) (deployment string, toZero bool) {
	for _, d := range s.KnownByEvents("Deployment") {
		for _, e := range d.Events {
			if d.Name.Namespace == set.Name.Namespace && strings.Contains(e.Message, "replica set "+set.Name.Name+" ") {
				deployment, toZero = d.Name.Name, strings.Contains(e.Message+" ", " to 0 ")
			}
		}
	}
	return deployment, toZero
}

func (s *Story) refusedByEvents(kind string, maker *timeline.Departed, r refusal) Problem {
	p := Problem{Code: CreateRefused, Namespace: maker.Name.Namespace, Place: Place{Owner: titleOf(kind, maker.Name.Name)}}
	if deployment, _ := s.scalerOf(maker); deployment != "" {
		p.Owner = titleOf("Deployment", deployment)
	}
	p.Summary = fmt.Sprintf("%s cannot create its pods: %s.", p.Owner, r.words())
	p.Detail, p.Next = r.kind()
	return p
}

func claimProblem(r *timeline.Resource) []Problem {
	claim, isClaim := r.Object.(*corev1.PersistentVolumeClaim)
	if !isClaim || claim.Status.Phase == corev1.ClaimBound || len(r.Events) == 0 {
		return nil
	}
	last := r.Events[len(r.Events)-1]
	if last.Reason == "WaitForFirstConsumer" {
		return nil
	}
	return []Problem{{
		Code: ClaimUnbound, Namespace: claim.Namespace, Next: "Check its storage class, and the volumes that could match it.",
		Summary: fmt.Sprintf("Claim %s is unbound: %s.", claim.Name, strings.TrimRight(last.Message, ".")),
	}}
}
