package explain

import (
	"cmp"
	"slices"
	"time"

	"podtimeline/watch/diagnose"
	"podtimeline/watch/fatal"
	"podtimeline/watch/timeline"
)

// Problem is one thing that is wrong, however many pods it shows in.
type Problem struct {
	Code diagnose.Code
	// Detail narrows the code, if the evidence settles that.
	Detail    string
	Namespace string
	Place
	// Node is set only when the node is the trouble.
	Node      string
	Pods      []*timeline.Pod
	Container string
	// Summary and Next hold no private value.
	Summary string
	Next    diagnose.Step
	// FatalLine is evidence, whole as it was logged. Times is how many runs are known to have died so.
	FatalLine string
	Times     int
	Changed   Difference
	// Retried are the pods that will not start until someone changes something, as trying again has shown.
	Retried []*timeline.Pod

	mayOnlyBeSlow, isVictim bool
	// isOfOnePod means that the summary is one pod's finding, and does not say whose.
	isOfOnePod bool
}

// Sentences returns all that there is to say of a problem in plain text, in order.
func (s *Story) Sentences(p Problem) []string {
	sentences := []string{s.Located(p)}
	if wasFoundBySelector := s.Source.Workload && s.Target() == nil; wasFoundBySelector && p.Revision != nil {
		sentences[0] = p.Owner + ": " + p.Summary // even the only one, since no header names it
	}
	if p.FatalLine != "" {
		sentences = append(sentences, "│ "+fatal.Message(p.FatalLine))
	}
	if changed := p.Changed.Sentence(Hide); changed != "" {
		sentences = append(sentences, changed)
	}
	return append(sentences, p.Next.String())
}

// ProblemOf returns the worst problem that a pod has a part in, or nil.
func (s *Story) ProblemOf(p *timeline.Pod) *Problem { return s.worstOfPod[p] }

func (s *Story) indexProblems() {
	s.worstOfPod, s.worstOfWorkload = map[*timeline.Pod]*Problem{}, map[*Workload]*Problem{}
	for i := range slices.Backward(s.Problems) {
		problem := &s.Problems[i]
		s.worstOfWorkload[problem.Workload] = problem
		for _, p := range problem.Pods {
			s.worstOfPod[p], s.worstOfWorkload[s.Place(p).Workload] = problem, problem
		}
	}
}

func problemFrom(f diagnose.Finding) Problem {
	return Problem{
		Code: f.Code, Detail: f.Detail, Pods: f.Pods, Container: f.Container, Summary: f.Summary, Next: f.Next,
		FatalLine: f.Death.FatalLine, Times: f.Death.Times, mayOnlyBeSlow: f.MayBeSlow,
	}
}

func (s *Story) findProblems() []Problem {
	problems, onBadNodes := s.nodeProblems()
	if groups := s.groupFindings(onBadNodes); len(groups) > 0 {
		running := s.runningByHome()
		for _, g := range groups {
			problems = append(problems, s.problemOf(g, running[g.home]))
		}
	}
	for _, w := range s.Workloads {
		problems = append(problems, w.ownProblems()...)
	}
	problems = append(problems, s.podlessProblems(problems)...)
	differences := map[*Revision]Difference{}
	for i := range problems {
		if r := problems[i].Revision; r != nil {
			if _, known := differences[r]; !known {
				differences[r] = r.ChangedSinceItWorked()
			}
			problems[i].addChanges(differences[r])
		} else if job := problems[i].Job; job != nil {
			problems[i].Changed = problems[i].Workload.changedSinceASuccess(job)
		}
	}
	markVictims(problems)
	slices.SortStableFunc(problems, compareProblems)
	return problems
}

// addChanges prefers the way back to the finding's own advice: a limit that has just been lowered is not one to raise.
func (p *Problem) addChanges(d Difference) {
	p.Changed = d
	if len(d.Changes) == 0 || p.mayOnlyBeSlow {
		return
	}
	isRecent := d.At.IsZero() || d.workload.story.Now.Sub(d.At) < time.Hour
	isWorthGoingBackTo := d.Since.Worked() || isRecent && (d.Since == d.of || d.Since.Trouble() == "")
	if step := d.wayBack(p.Code); step != (diagnose.Step{}) && isWorthGoingBackTo && p.Code != diagnose.CreateRefused {
		p.Next = step
	}
}

// rank puts a cause before its victims, and what is being rolled out before what is being replaced.
func (p Problem) rank() int {
	switch {
	case p.Node != "" && len(p.Pods) == 0: // it may have nothing to do with the rest
		return 6
	case p.Node != "":
		return 0
	case p.Code == diagnose.CreateRefused, p.Code == diagnose.JobFailed:
		return 1
	case p.Code == diagnose.RolloutStuck:
		return 5
	case p.Revision != nil && p.Revision != p.Workload.Newest():
		return 4
	case p.isVictim:
		return 3
	}
	return 2
}

func compareProblems(a, b Problem) int {
	return cmp.Or(
		cmp.Compare(a.rank(), b.rank()),
		a.Code.Compare(b.Code),
		cmp.Compare(len(b.Pods), len(a.Pods)),
		cmp.Compare(b.Times, a.Times),
	)
}
