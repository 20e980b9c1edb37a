package diagnose

import (
	"slices"

	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

// NodeNotReady stands for all the pods of a node that is not ready, or has stopped reporting.
var NodeNotReady = register(rule[notReadyNode]{
	Code:  "node-not-ready",
	Rank:  nodeFails,
	Node:  checkNodeNotReady,
	Words: wordNodeNotReady,
})

type notReadyNode struct {
	name string
	// isStated means that the node itself says so, in the message. Otherwise only its pods show it.
	isStated bool
	message  string
	pods     []*timeline.Pod
	deleting int
}

func checkNodeNotReady(n Node) *notReadyNode {
	f := &notReadyNode{name: n.Name}
	if n.Resource != nil {
		state := n.Resource.States.Last()
		f.isStated, f.message = slices.Contains(state.Troubles, timeline.NodeNotReady), state.Message
	}
	f.pods = n.podsThat(func(p PodOnNode) bool { return f.isStated && !p.Done() || p.Worst.Code == nodeLost })
	if isAlone := f.isStated && len(n.Pods) == 0; len(f.pods) == 0 && !isAlone {
		return nil
	}
	for _, p := range f.pods {
		if !p.DeleteAsked.IsZero() {
			f.deleting++
		}
	}
	return f
}

func wordNodeNotReady(f notReadyNode) Finding {
	summary := "Node " + f.name + " stopped reporting"
	if f.isStated {
		summary = "Node " + f.name + " is not ready"
	}
	if len(f.pods) > 0 {
		summary += ", so the state of " + human.Plural(len(f.pods), "pod") + " may be out of date"
	}
	if summary += "."; f.deleting > 0 {
		summary += " The deletion of " + human.Plural(f.deleting, "pod") + " is stuck until the node is back or is deleted."
	}
	if f.isStated && f.message != "" {
		summary += " " + f.message
	}
	return Finding{Summary: summary, Next: CheckNode(f.name), Pods: f.pods}
}
