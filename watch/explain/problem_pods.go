package explain

import (
	"fmt"
	"slices"
	"time"

	"podtimeline/watch/fatal"
	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

// likeness is what findings share if they are one problem.
type likeness struct {
	home
	// image is set for a pod that has no owner, which nothing else says is like another.
	image             string
	code              timeline.Code
	detail, container string
	exitCode          int32
}

type group struct {
	likeness
	// finding is the worst of them, or the first with a log.
	finding timeline.Finding
	pods    []*timeline.Pod
	// times counts the deaths, and uncounted means that there may have been more.
	times     int
	uncounted bool
}

// takes goes by the fatal line. A log that was not read may have said the same as any.
func (g *group) takes(f timeline.Finding) bool {
	if g.Owner == "" && f.Alike == 0 {
		return f.Message == g.finding.Message || fatal.Masked(f.Message) == fatal.Masked(g.finding.Message)
	}
	return !f.HasLog || !g.finding.HasLog || f.Likeness == g.finding.Likeness
}

func (g *group) add(p *timeline.Pod, f timeline.Finding) {
	g.pods, g.times, g.uncounted = append(g.pods, p), g.times+f.Alike, g.uncounted || f.Uncounted
	saysMore := f.HasLog && !g.finding.HasLog || g.finding.Detail == "" && f.Detail != ""
	if isWorse := f.Code.Compare(g.finding.Code) < 0; saysMore || isWorse && f.HasLog == g.finding.HasLog {
		g.finding = f
	}
}

func (s *Story) groupFindings(except map[*timeline.Pod]bool) (groups []*group) {
	byLikeness := map[likeness][]*group{}
	for _, p := range s.Pods {
		if except[p] || !s.stillMatters(p) {
			continue
		}
		for _, f := range s.leadingFindings(p) {
			key := s.likenessOf(p, f)
			i := slices.IndexFunc(byLikeness[key], func(g *group) bool { return g.takes(f) })
			if i < 0 {
				i, groups = len(byLikeness[key]), append(groups, &group{likeness: key, finding: f})
				byLikeness[key] = append(byLikeness[key], groups[len(groups)-1])
			}
			byLikeness[key][i].add(p, f)
		}
	}
	s.countReplaced(byLikeness)
	return groups
}

// countReplaced adds the deaths of the latest pods that have been deleted, whose replacements die alike.
func (s *Story) countReplaced(byLikeness map[likeness][]*group) {
	const mostRead = 200
	for _, p := range s.Pods[max(len(s.Pods)-mostRead, 0):] {
		if len(byLikeness) == 0 || !isLeaving(p) {
			continue
		}
		crash, _ := p.LastCrash()
		for _, g := range byLikeness[s.likenessOf(p, crash)] {
			if g.takes(crash) && !slices.Contains(g.pods, p) {
				g.times += crash.Alike
				break
			}
		}
	}
}

// countAlike counts the deaths of some pods that were like one.
func countAlike(pods []*timeline.Pod, like timeline.Finding) (times int) {
	for _, p := range pods {
		if f, _ := p.LastCrash(); f.Ending.ExitCode == like.Ending.ExitCode && (f.Likeness == like.Likeness || !f.HasLog) {
			times += f.Alike
		}
	}
	return times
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
		isPast := isLeaving(p) && s.Place(p).Owner != "" && !f.Code.IsAboutDeletion()
		if !isPast && !slices.ContainsFunc(leading, func(worse timeline.Finding) bool { return worse.Container == f.Container }) {
			leading = append(leading, f)
		}
	}
	return leading
}

func (s *Story) likenessOf(p *timeline.Pod, f timeline.Finding) likeness {
	key := likeness{home: home{p.Name.Namespace, s.Place(p)}, code: f.Code, container: f.Container, exitCode: f.Ending.ExitCode}
	if c := p.Container(f.Container); c != nil && key.Owner == "" {
		key.image = c.Spec.Image
	}
	if isOfAProbe := f.Probe != ""; !isOfAProbe { // whose detail depends on events that not every pod still has
		key.detail = f.Detail
	}
	if f.Code == timeline.CodeFailed { // a loop, one run earlier
		key.code = timeline.CodeCrashLoop
	}
	return key
}

func (s *Story) problemOf(g *group, peers []*timeline.Pod) Problem {
	p := Problem{
		Code: g.finding.Code, Detail: g.finding.Detail, Namespace: g.namespace, Place: g.Place, Pods: g.pods, Container: g.container,
		Summary: g.finding.Summary, Next: g.finding.Next, FatalLine: g.finding.FatalLine, Times: g.times,
		mayOnlyBeSlow: g.finding.Code.Stalls() && g.finding.Duration < 2*time.Minute,
	}
	p.Node = s.nodeInCommon(g.pods, peers)
	switch watchesPeers := s.Source.Workload || len(peers) > 1; {
	case p.Job != nil:
		p.Summary = p.Job.jobStanding() + " " + p.Summary
	case p.Node != "":
		p.Summary = fmt.Sprintf("%d pods fail on node %s, and none on another node. %s", len(g.pods), p.Node, p.Summary)
		p.Next, p.Revision = checkNode(p.Node), nil
	case p.Owner != "" && watchesPeers:
		p.Summary = fmt.Sprintf("%s is %s on %d of %s%s. %s",
			p.subject(), p.state(), len(g.pods), human.Plural(len(peers), "pod"), g.timesWords(), g.finding.Once())
	case len(g.pods) > 1:
		p.Summary = fmt.Sprintf("%d pods are %s alike%s. %s", len(g.pods), p.state(), g.timesWords(), g.finding.Once())
	}
	if w := p.Workload; w != nil && slices.Contains(g.pods, w.oldPodInTheWay()) {
		p.Next = "The rollout waits until it is ready or gone: " + w.kubectl("delete pod %s", w.oldPodInTheWay().Name.Name)
	}
	return p
}

func (p Problem) state() string {
	switch {
	case p.mayOnlyBeSlow:
		return "not ready"
	case !p.Code.StopsThePod() && p.Times == 0:
		return "in trouble"
	}
	return "failing"
}

func (g *group) timesWords() string {
	switch {
	case g.times < 2:
		return ""
	case g.uncounted:
		return fmt.Sprintf(", %d+ times", g.times)
	}
	return fmt.Sprintf(", %d times", g.times)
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
