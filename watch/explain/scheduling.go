package explain

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"

	"podtimeline/watch/timeline"
)

// narrow adds to an unschedulable pod's finding what its claims and the nodes show.
func (s *Story) narrow(p *timeline.Pod, f *timeline.Finding) {
	switch f.Detail {
	case timeline.ByVolume:
		if words := s.claimWords(p, f.Message); words != "" {
			f.Summary = words
		}
	case timeline.ByNodeLabels, timeline.ByAffinity:
		s.narrowToNodes(p, f)
	}
}

// claimWords names the claim that is unbound, which the scheduler does not.
func (s *Story) claimWords(p *timeline.Pod, message string) string {
	// A claim that waits for its first consumer is unbound too, whatever the obstacle.
	if !strings.Contains(message, "unbound") && !strings.Contains(message, "persistent volumes to bind") {
		return ""
	}
	names := timeline.ClaimsOf(p.Object)
	for r := range s.Resources() {
		claim, isClaim := r.Object.(*corev1.PersistentVolumeClaim)
		isItsOwn := isClaim && r.Gone.IsZero() && claim.Namespace == p.Name.Namespace && slices.Contains(names, claim.Name)
		if !isItsOwn || claim.Status.Phase == corev1.ClaimBound {
			continue
		}
		words := fmt.Sprintf("No node can take the pod: its claim %s is unbound", claim.Name)
		if n := len(r.Events); n > 0 {
			words += ": " + strings.TrimRight(r.Events[n-1].Message, ".")
		}
		return words + "."
	}
	if len(names) == 1 && strings.Contains(message, "unbound") {
		return fmt.Sprintf("No node can take the pod: its claim %s is unbound.", names[0])
	}
	return ""
}

// narrowToNodes finds the nodes that do match the pod's labels. The scheduler never gets that far with one that is cordoned or tainted.
func (s *Story) narrowToNodes(p *timeline.Pod, f *timeline.Finding) {
	required := nodeaffinity.GetRequiredNodeAffinity(p.Object)
	hasARule := len(p.Object.Spec.NodeSelector) > 0 || p.Object.Spec.Affinity != nil
	for r := range s.Resources() {
		node, isNode := r.Object.(*corev1.Node)
		if !isNode || !hasARule || !r.Gone.IsZero() {
			continue
		}
		taint, isTainted := barringTaint(node, p.Object)
		switch matches, _ := required.Match(node); { // a rule that cannot be read matches nothing
		case !matches:
		case node.Spec.Unschedulable:
			f.Detail, f.Next = "cordoned", "Uncordon it, or let the pod use another."
			f.Summary = fmt.Sprintf("No node can take the pod: node %s, which matches its labels, is cordoned.", node.Name)
			return
		case isTainted:
			f.Detail, f.Next = "taint", "Add a toleration, or take the taint off."
			f.Summary = fmt.Sprintf("No node can take the pod: node %s, which matches its labels, has the taint %s.", node.Name, taint.Key)
			return
		}
	}
}

func barringTaint(node *corev1.Node, pod *corev1.Pod) (corev1.Taint, bool) {
	const withComparisons = true
	bars := func(t *corev1.Taint) bool { return t.Effect != corev1.TaintEffectPreferNoSchedule }
	return scheduling.FindMatchingUntoleratedTaint(klog.Logger{}, node.Spec.Taints, pod.Spec.Tolerations, bars, withComparisons)
}
