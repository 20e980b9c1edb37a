package diagnose

import (
	"fmt"
	"strings"

	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

// Evicted is for a pod that was evicted or preempted, and stands for all those that one node has evicted.
var Evicted = register(rule[eviction]{
	Code:      "evicted",
	Rank:      wasEnded,
	Needs:     evidence.Columns,
	Reasons:   []string{"Evicted"},
	Statuses:  []string{"Evicted"},
	Pod:       checkEvicted,
	PodEvents: checkEvictedInEvents,
	Node:      checkNodeEvicts,
	Words:     wordEvicted,
})

type eviction struct {
	message string
	// node and pods are set where it is the node's doing.
	node string
	pods []*timeline.Pod
}

func checkEvicted(p *pod) *eviction {
	if !p.Evicted() || p.NodeShutDown() {
		return nil
	}
	return &eviction{message: p.EvictionMessage()}
}

// The scheduler's event is a Normal one (framework/preemption/preemption.go).
func checkEvictedInEvents(p *pod) *eviction {
	if e := p.LastEvent("Evicted", "Preempted"); e != nil {
		return &eviction{message: e.Message}
	}
	return nil
}

// byTheNode begins the kubelet's messages about the node's own shortage, and not the pod's limit (eviction/helpers.go).
const byTheNode = "The node "

func checkNodeEvicts(n Node) *eviction {
	pods := n.podsThat(func(p PodOnNode) bool { return p.Evicted() && strings.HasPrefix(p.Worst.Message, byTheNode) })
	if len(pods) == 0 {
		return nil
	}
	return &eviction{pods[0].EvictionMessage(), n.Name, pods}
}

func wordEvicted(f eviction) Finding {
	if f.node != "" {
		summary := fmt.Sprintf("Node %s evicted %s. %s", f.node, human.Plural(len(f.pods), "pod"), f.message)
		return Finding{Summary: summary, Next: CheckNode(f.node), Pods: f.pods}
	}
	return Finding{
		Summary: human.Because("The pod was evicted", f.message), Message: f.message,
		Next: advice("This pod will not run again. Remove the cause above, then replace it."),
	}
}
