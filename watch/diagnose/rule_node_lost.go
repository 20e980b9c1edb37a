package diagnose

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/evidence"
	"podtimeline/watch/timeline"
)

var nodeLost = register(rule[lostNode]{
	Code:      "node-lost",
	Rank:      nodeFails + 2,
	Needs:     evidence.Columns,
	Reasons:   []string{"NodeNotReady"},
	Statuses:  []string{"NodeLost"},
	Pod:       checkNodeLost,
	PodEvents: checkNodeLostInEvents,
	Words:     wordNodeLost,
})

type lostNode struct {
	name           string
	isBeingDeleted bool
}

// The node controller turns Ready false and leaves the rest of the status as it was
// (controller_utils.go, MarkPodsNotReady). The kubelet always gives a reason, and it gives none.
func checkNodeLost(p *pod) *lostNode {
	status, ready := p.Object.Status, p.Condition(corev1.PodReady)
	falseForNoReason := ready.Status == corev1.ConditionFalse && ready.Reason == "" && !p.Done()
	marked := falseForNoReason && (p.Is(corev1.ContainersReady) || p.LastEvent("NodeNotReady") != nil)
	stated := status.Reason == "NodeLost" || status.Phase == corev1.PodUnknown || ready.Reason == "NodeNotReady"
	if !marked && !stated {
		return nil
	}
	return &lostNode{p.Object.Spec.NodeName, p.isBeingDeleted()}
}

// The taint manager goes on to delete the pod, unless the node is back first (tainteviction/taint_eviction.go).
func checkNodeLostInEvents(p *pod) *lostNode {
	isAMark := func(e *timeline.Event) bool {
		return e.Reason == "TaintManagerEviction" && strings.HasPrefix(e.Message, "Marking for deletion")
	}
	if e := p.LastEventOf("", func(e *timeline.Event) bool { return !isAMark(e) }); e == nil || e.Reason != "NodeNotReady" {
		return nil
	}
	return &lostNode{cmp.Or(p.Object.Spec.NodeName, timeline.Unnamed), p.isBeingDeleted() || p.LastEventOf("", isAMark) != nil}
}

func wordNodeLost(f lostNode) Finding {
	summary := "Node " + f.name + " stopped reporting, so the containers' state may be out of date."
	if f.isBeingDeleted {
		summary += " The pod's deletion is stuck until the node is back or is deleted."
	}
	return Finding{Summary: summary, Next: CheckNode(f.name)}
}
