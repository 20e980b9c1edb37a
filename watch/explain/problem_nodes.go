package explain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"podtimeline/watch/human"
	"podtimeline/watch/quote"
	"podtimeline/watch/timeline"
)

// nodeProblems returns one for each trouble of each node, and the pods that they account for.
func (s *Story) nodeProblems() (problems []Problem, victims map[*timeline.Pod]bool) {
	victims = map[*timeline.Pod]bool{}
	for _, p := range s.Pods {
		code := s.troubleFromNode(p)
		if code == "" {
			continue
		}
		node, owner := p.Object.Spec.NodeName, s.Place(p).Owner
		i := slices.IndexFunc(problems, func(other Problem) bool { return other.Node == node && other.Code == code })
		if i < 0 {
			i = len(problems)
			problems = append(problems, Problem{Code: code, Node: node, Namespace: p.Name.Namespace, Place: Place{Owner: owner}})
		}
		if problems[i].Namespace != p.Name.Namespace {
			problems[i].Namespace, problems[i].Owner = "", ""
		}
		if problems[i].Owner != owner {
			problems[i].Owner = ""
		}
		problems[i].Pods, victims[p] = append(problems[i].Pods, p), true
	}
	for i := range problems {
		problems[i].Summary, problems[i].Next = s.nodeWords(problems[i]), checkNode(problems[i].Node)
	}
	return problems, victims
}

func checkNode(name string) string {
	return quote.Command("Check the node: kubectl describe node %s", name)
}

// troubleFromNode returns the code of what the pod's node has done to it, or nothing.
func (s *Story) troubleFromNode(p *timeline.Pod) timeline.Code {
	if p.Object.Spec.NodeName == "" || !s.stillMatters(p) {
		return ""
	}
	node, findings := s.NodeOf(p), s.Findings(p)
	if node != nil && !p.Done() && slices.Contains(node.States.Last().Troubles, timeline.NodeNotReady) {
		return NodeNotReady
	}
	if len(findings) == 0 {
		return ""
	}
	switch worst := findings[0]; {
	case worst.Code == timeline.CodeNodeLost:
		return NodeNotReady
	case worst.Code == timeline.CodeEvicted && strings.HasPrefix(worst.Message, "The node "): // and not the pod's own limit
		return timeline.CodeEvicted
	case node != nil && diedInReboot(p.Container(worst.Container), node.Rebooted()):
		return NodeRebooted
	}
	return ""
}

// diedInReboot goes by the reason that a runtime gives the containers that it finds gone when it starts.
func diedInReboot(c *timeline.Container, rebooted time.Time) bool {
	const near = 5 * time.Minute
	if c == nil || c.LastEnded() == nil || rebooted.IsZero() {
		return false
	}
	last := c.LastEnded()
	return last.Cause == timeline.Unknown && last.To.Sub(rebooted).Abs() < near
}

func (s *Story) nodeWords(p Problem) string {
	pods, node := human.Plural(len(p.Pods), "pod"), s.NodeOf(p.Pods[0])
	switch {
	case p.Code == NodeRebooted:
		return fmt.Sprintf("Node %s rebooted, which ended the containers of %s.", p.Node, pods)
	case p.Code == timeline.CodeEvicted:
		return fmt.Sprintf("Node %s evicted %s. %s", p.Node, pods, s.Findings(p.Pods[0])[0].Message)
	case node == nil || !slices.Contains(node.States.Last().Troubles, timeline.NodeNotReady):
		return fmt.Sprintf("Node %s stopped reporting, so the state of %s may be out of date.", p.Node, pods)
	}
	state := node.States.Last()
	return strings.TrimSpace(fmt.Sprintf("Node %s is not ready, so the state of %s may be out of date. %s", p.Node, pods, state.Message))
}

// TroubledNodes returns the nodes of some pods that have been anything but well during those pods' lives.
func (s *Story) TroubledNodes(pods []*timeline.Pod) (nodes []*timeline.Resource) {
	for _, p := range pods {
		node := s.NodeOf(p)
		if node == nil || slices.Contains(nodes, node) {
			continue
		}
		first := node.States.Search(func(state *timeline.NodeState) bool { return state.At.After(p.Created) }) - 1
		troubled := node.Rebooted().After(p.Created)
		for _, state := range node.States.From(first) {
			troubled = troubled || len(state.Troubles) > 0 && !state.At.After(p.End(s.Now))
		}
		if troubled {
			nodes = append(nodes, node)
		}
	}
	return nodes
}
