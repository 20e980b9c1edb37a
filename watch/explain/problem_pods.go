package explain

import (
	"fmt"
	"slices"
	"time"

	"podtimeline/watch/timeline"
)

// likeness is what findings share if they are one problem.
type likeness struct {
	home
	// pod is set for one that has no owner, and so no peers.
	pod       string
	code      timeline.Code
	container string
	exitCode  int32
}

type group struct {
	likeness
	// finding is the worst of them.
	finding timeline.Finding
	pods    []*timeline.Pod
}

func (s *Story) groupFindings(except map[*timeline.Pod]bool) (groups []*group) {
	byLikeness := map[likeness]*group{}
	for _, p := range s.Pods {
		if except[p] || !s.stillMatters(p) {
			continue
		}
		for _, f := range s.leadingFindings(p) {
			key := s.likenessOf(p, f)
			g := byLikeness[key]
			if g == nil {
				g = &group{likeness: key, finding: f}
				byLikeness[key], groups = g, append(groups, g)
			}
			if g.pods = append(g.pods, p); f.Code.Compare(g.finding.Code) < 0 {
				g.finding = f
			}
		}
	}
	return groups
}

// stillMatters leaves out a pod that has been made up for, and one whose Job speaks for it.
func (s *Story) stillMatters(p *timeline.Pod) bool {
	switch place := s.Place(p); {
	case p.Deleted():
		return false
	case place.Job != nil:
		return place.Job.Outcome == Progressing && slices.Contains(place.Workload.jobsThatCount(), place.Job)
	case place.Workload != nil && place.Workload.RollsOut() && p.Done():
		return place.Workload.Outcome != Complete
	}
	return true
}

// leadingFindings returns the worst of each container. Of a pod being replaced, only what holds that up counts.
func (s *Story) leadingFindings(p *timeline.Pod) (leading []timeline.Finding) {
	for _, f := range s.Findings(p) {
		isPast := isLeaving(p) && s.Place(p).Owner != "" && f.Code != timeline.CodeFinalizer
		if !isPast && !slices.ContainsFunc(leading, func(worse timeline.Finding) bool { return worse.Container == f.Container }) {
			leading = append(leading, f)
		}
	}
	return leading
}

func (s *Story) likenessOf(p *timeline.Pod, f timeline.Finding) likeness {
	key := likeness{home: home{p.Name.Namespace, s.Place(p)}, code: f.Code, container: f.Container, exitCode: f.Ending.ExitCode}
	if key.Owner == "" {
		key.pod = p.Name.Name
	}
	if f.Code == timeline.CodeFailed { // a loop, one run earlier
		key.code = timeline.CodeCrashLoop
	}
	return key
}

func (s *Story) problemOf(g *group, peers []*timeline.Pod) Problem {
	p := Problem{
		Code: g.finding.Code, Namespace: g.namespace, Place: g.Place, Pods: g.pods, Container: g.container,
		Summary: g.finding.Summary, Next: g.finding.Next, mayOnlyBeSlow: g.finding.Code.Stalls() && g.finding.Duration < 2*time.Minute,
	}
	p.Node = s.nodeInCommon(g.pods, peers)
	switch watchesPeers := s.Source.Workload || len(peers) > 1; {
	case p.Job != nil:
		p.Summary = p.Job.jobStanding() + " " + p.Summary
	case p.Node != "":
		p.Summary = fmt.Sprintf("%d pods fail on node %s, and none on another node. %s", len(g.pods), p.Node, p.Summary)
		p.Next, p.Revision = checkNode(p.Node), nil
	case p.Owner != "" && watchesPeers:
		state := "failing"
		if p.mayOnlyBeSlow {
			state = "not ready"
		}
		p.Summary = fmt.Sprintf("%s is %s on %d of %s. %s", p.subject(), state, len(g.pods), timeline.Plural(len(peers), "pod"), p.Summary)
	}
	if w := p.Workload; w != nil && slices.Contains(g.pods, w.oldPodInTheWay()) {
		p.Next = "The rollout waits until it is ready or gone: " + w.kubectl("delete pod %s", w.oldPodInTheWay().Name.Name)
	}
	return p
}

// home is what peers share.
type home struct {
	namespace string
	Place
}

// runningByHome returns the pods that have an owner and are meant to go on.
func (s *Story) runningByHome() map[home][]*timeline.Pod {
	running := map[home][]*timeline.Pod{}
	for p, place := range s.places {
		if key := (home{p.Name.Namespace, place}); !isLeaving(p) && !p.Done() {
			running[key] = append(running[key], p)
		}
	}
	return running
}

// peers returns the group's pods with the others in its home.
func (g *group) peers(running map[home][]*timeline.Pod) []*timeline.Pod {
	ended := slices.DeleteFunc(slices.Clone(g.pods), func(p *timeline.Pod) bool { return g.Owner != "" && !isLeaving(p) && !p.Done() })
	return append(ended, running[g.home]...)
}

// nodeInCommon returns the node of several failing pods, if every peer on it fails and those elsewhere have served for a while.
func (s *Story) nodeInCommon(failing, peers []*timeline.Pod) string {
	node := failing[0].Object.Spec.NodeName
	isThere := func(p *timeline.Pod) bool { return p.Object.Spec.NodeName == node }
	elsewhere := slices.DeleteFunc(slices.Clone(peers), isThere)
	allThere := !slices.ContainsFunc(failing, func(p *timeline.Pod) bool { return !isThere(p) })
	if len(failing) < 2 || !allThere || len(elsewhere) == 0 || len(failing)+len(elsewhere) != len(peers) {
		return ""
	}
	// A peer that has only just started may be about to fail in the same way.
	isWell := func(p *timeline.Pod) bool {
		return s.served(p) && p.Columns.Restarts == 0 && s.Now.Sub(p.Created) > time.Minute
	}
	if slices.ContainsFunc(elsewhere, func(p *timeline.Pod) bool { return !isWell(p) }) {
		return ""
	}
	return node
}
