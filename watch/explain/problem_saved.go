package explain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"podtimeline/watch/evidence"
	"podtimeline/watch/kinds"
	"podtimeline/watch/quote"
	"podtimeline/watch/timeline"
)

// ClaimUnbound is the code of a claim that was saved without its pod.
const ClaimUnbound timeline.Code = "claim-unbound"

// podlessProblems are those that saved files show without holding the pods or the workload concerned.
func (s *Story) podlessProblems(known []Problem) (problems []Problem) {
	if !s.Lacks(evidence.AllObjects) {
		return nil
	}
	problems = s.makersProblems()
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

// makersProblems reads the events of controllers that no file holds. Where files hold others of its kind, such a one has gone.
func (s *Story) makersProblems() (problems []Problem) {
	type scope struct{ kind, namespace string }
	held := map[scope]bool{}
	for r := range s.Resources() {
		held[scope{r.Kind, r.Name.Namespace}] = true
	}
	scalings := s.scalings()
	for _, kind := range []string{"ReplicaSet", "StatefulSet", "DaemonSet", "Job"} {
		for _, maker := range s.KnownByEvents(kind) {
			if p, hasOne := s.makersProblem(kind, maker, scalings[maker.Name]); hasOne && !held[scope{kind, maker.Name.Namespace}] {
				problems = append(problems, p)
			}
		}
	}
	return problems
}

// scaling is the last that a Deployment's events say of one of its ReplicaSets.
type scaling struct {
	deployment string
	toZero     bool
}

func (s *Story) scalings() map[types.NamespacedName]scaling {
	all := map[types.NamespacedName]scaling{}
	for _, d := range s.KnownByEvents("Deployment") {
		for _, e := range d.Events {
			_, rest, _ := strings.Cut(e.Message, "replica set ")
			set, _, _ := strings.Cut(rest, " ")
			all[types.NamespacedName{Namespace: d.Name.Namespace, Name: set}] = scaling{d.Name.Name, strings.Contains(rest+" ", " to 0 ")}
		}
	}
	return all
}

func (s *Story) makersProblem(kind string, maker *timeline.Departed, scaled scaling) (_ Problem, hasOne bool) {
	const longestRetry = 1000 * time.Second // client-go's workqueue.DefaultControllerRateLimiter
	p := Problem{Namespace: maker.Name.Namespace, Place: Place{Owner: kinds.Title(kind, maker.Name.Name)}}
	if scaled.deployment != "" {
		p.Owner = kinds.Title("Deployment", scaled.deployment)
	}
	last := maker.Events[len(maker.Events)-1]
	if kind == "Job" && last.Warning && strings.HasSuffix(last.Reason, "Exceeded") {
		p.Code, p.Summary = JobFailed, fmt.Sprintf("Job %s failed (%s).", maker.Name.Name, last.Reason)
		p.Next = quote.Command("Its pods say why: kubectl describe pods -l %s", "job-name="+maker.Name.Name)
		return p, true
	}
	r := refusalInEvents(&maker.History)
	p.Code, p.Summary = CreateRefused, fmt.Sprintf("%s cannot create its pods: %s.", p.Owner, r.words())
	p.Detail, p.Next = r.kind()
	return p, r.message != "" && !scaled.toZero && s.Now.Sub(r.last) < 2*longestRetry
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
