package diagnose

import (
	"fmt"
	"time"

	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

// NodeRebooted stands for the pods whose containers a reboot has ended, until they recover.
var NodeRebooted = register(rule[rebootedNode]{
	Code:  "node-rebooted",
	Rank:  nodeFails + 1,
	Node:  checkNodeRebooted,
	Words: wordNodeRebooted,
})

type rebootedNode struct {
	name string
	pods []*timeline.Pod
}

// A runtime records no cause for the containers that it finds gone when it starts.
func checkNodeRebooted(n Node) *rebootedNode {
	const near = 5 * time.Minute
	if n.Resource == nil || n.Resource.Rebooted().IsZero() {
		return nil
	}
	pods := n.podsThat(func(p PodOnNode) bool {
		c := p.Container(p.Worst.Container)
		if c == nil || c.LastEnded() == nil {
			return false
		}
		return c.LastEnded().Cause == timeline.Unknown && c.LastEnded().To.Sub(n.Resource.Rebooted()).Abs() < near
	})
	if len(pods) == 0 {
		return nil
	}
	return &rebootedNode{n.Name, pods}
}

func wordNodeRebooted(f rebootedNode) Finding {
	summary := fmt.Sprintf("Node %s rebooted, which ended the containers of %s.", f.name, human.Plural(len(f.pods), "pod"))
	return Finding{Summary: summary, Next: CheckNode(f.name), Pods: f.pods}
}
