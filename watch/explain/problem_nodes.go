package explain

import (
	"slices"

	"podtimeline/watch/diagnose"
	"podtimeline/watch/timeline"
)

// nodeProblems returns one for each trouble of each node, and the pods that they account for.
func (s *Story) nodeProblems() (problems []Problem, victims map[*timeline.Pod]bool) {
	victims = map[*timeline.Pod]bool{}
	for _, node := range s.nodesOfPods() {
		for _, f := range diagnose.OfNode(*node) {
			problems = append(problems, s.nodeProblem(node.Name, f))
			for _, p := range f.Pods {
				victims[p] = true
			}
		}
	}
	return problems, victims
}

// nodesOfPods returns those that have been in any trouble, or have a pod that is.
func (s *Story) nodesOfPods() (nodes []*diagnose.Node) {
	byName := map[string]*diagnose.Node{}
	for _, p := range s.Pods {
		name := p.Object.Spec.NodeName
		if name == "" || !s.stillMatters(p) {
			continue
		}
		findings, node := s.Findings(p), s.NodeOf(p)
		if len(findings) == 0 && (node == nil || len(node.States.Last().Troubles) == 0) {
			continue
		}
		if byName[name] == nil {
			byName[name] = &diagnose.Node{Name: name, Resource: node}
			nodes = append(nodes, byName[name])
		}
		on := diagnose.PodOnNode{Pod: p, Worst: &diagnose.Finding{}}
		if len(findings) > 0 {
			on.Worst = &findings[0]
		}
		byName[name].Pods = append(byName[name].Pods, on)
	}
	return nodes
}

// nodeProblem has a namespace and an owner if its pods all have the same.
func (s *Story) nodeProblem(node string, f diagnose.Finding) Problem {
	problem := problemFrom(f)
	problem.Node = node
	for i, p := range f.Pods {
		if i == 0 {
			problem.Namespace, problem.Owner = p.Name.Namespace, s.Place(p).Owner
		}
		if problem.Namespace != p.Name.Namespace {
			problem.Namespace, problem.Owner = "", ""
		}
		if problem.Owner != s.Place(p).Owner {
			problem.Owner = ""
		}
	}
	return problem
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
