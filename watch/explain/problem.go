package explain

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"

	"podtimeline/watch/fatal"
	"podtimeline/watch/kinds"
	"podtimeline/watch/timeline"
)

// The codes of problems that are no one pod's finding.
const (
	NodeNotReady  timeline.Code = "node-not-ready"
	NodeRebooted  timeline.Code = "node-rebooted"
	CreateRefused timeline.Code = "create-refused"
	JobFailed     timeline.Code = "job-failed"
	RolloutStuck  timeline.Code = "rollout-stuck"
)

// Problem is one thing that is wrong, however many pods it shows in.
type Problem struct {
	Code timeline.Code
	// Detail narrows the code, if the evidence settles that.
	Detail    string
	Namespace string
	Place
	// Node is set only when the node is the trouble.
	Node      string
	Pods      []*timeline.Pod
	Container string
	// Summary and Next hold no private value.
	Summary, Next string
	// FatalLine is evidence, whole as it was logged. Times is how many runs are known to have died so.
	FatalLine string
	Times     int
	Changed   Difference

	mayOnlyBeSlow, isVictim bool
}

// Sentences returns all that there is to say of it in a report, in order.
func (p Problem) Sentences() []string {
	all := []string{p.Summary, Quote(p.FatalLine), p.Changed.Sentence(Hide), p.Next}
	return slices.DeleteFunc(all, func(sentence string) bool { return sentence == "" })
}

// QuoteMark begins a quoted line.
const QuoteMark = "│ "

// Quote sets a fatal line apart as the program's own words. It is empty for no line.
func Quote(fatalLine string) string {
	if fatalLine == "" {
		return ""
	}
	return QuoteMark + fatal.Message(fatalLine)
}

// ProblemOf returns the worst problem that a pod has a part in, or nil.
func (s *Story) ProblemOf(p *timeline.Pod) *Problem { return s.worst[p] }

func worstByPod(problems []Problem) map[*timeline.Pod]*Problem {
	worst := map[*timeline.Pod]*Problem{}
	for i := range slices.Backward(problems) {
		for _, p := range problems[i].Pods {
			worst[p] = &problems[i]
		}
	}
	return worst
}

func (s *Story) findProblems() []Problem {
	problems, onBadNodes := s.nodeProblems()
	if groups := s.groupFindings(onBadNodes); len(groups) > 0 {
		running := s.runningByHome()
		for _, g := range groups {
			problems = append(problems, s.problemOf(g, g.peers(running)))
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
	if step := d.wayBack(p.Code); step != "" && isWorthGoingBackTo && p.Code != CreateRefused {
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
	case p.Code == CreateRefused, p.Code == JobFailed:
		return 1
	case p.Code == RolloutStuck:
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

// ownProblems are those that no pod shows. A watch of one pod leaves out what concerns only its siblings.
func (w *Workload) ownProblems() (problems []Problem) {
	if !w.Gone.IsZero() {
		return nil
	}
	watchesOnePod := w.story.IsOfOnePod()
	for _, job := range w.jobsThatCount() {
		if job.Outcome == Failed && (!watchesOnePod || len(job.Pods) > 0) {
			problems = append(problems, w.jobFailure(job))
		}
	}
	if watchesOnePod {
		return problems
	}
	for _, maker := range append([]*Workload{w}, w.Jobs...) {
		if r, stands := maker.refusal(); stands {
			return append(problems, w.refused(r))
		}
	}
	if w.RollsOut() && (w.Outcome == Failed || w.isPaused() && w.Outcome != Complete) {
		problems = append(problems, w.stuck())
	}
	return problems
}

func (w *Workload) problem(code timeline.Code) Problem {
	return Problem{Code: code, Namespace: w.Name.Namespace, Place: Place{Owner: w.owner(), Workload: w, Revision: w.Newest()}}
}

// owner is its own title, unless it is watched apart from its controller or that is a custom one.
func (w *Workload) owner() string {
	if owners := w.story.Owners(w.Object); len(owners) > 0 {
		return kinds.Title(owners[len(owners)-1].Kind, owners[len(owners)-1].Name)
	}
	return w.Title()
}

func (p Problem) subject() string {
	if p.Revision == nil {
		return p.Owner
	}
	return p.Revision.Name()
}

func (w *Workload) refused(r refusal) Problem {
	p := w.problem(CreateRefused)
	p.Summary = fmt.Sprintf("%s cannot create its pods: %s.", p.subject(), r.words())
	p.Detail, p.Next = r.kind()
	return p
}

func (w *Workload) stuck() Problem {
	p := w.problem(RolloutStuck)
	if w.isPaused() {
		p.Revision = nil // what it holds back has no number yet
		p.Summary = "The rollout is paused, and waits for someone to resume it."
		p.Next = w.kubectl("rollout resume %s", w.Title())
		return p
	}
	p.Summary = fmt.Sprintf("%s is past its progress deadline, and waits for %s.", p.subject(), w.waitsFor())
	p.Next = "If it is only slow, raise progressDeadlineSeconds."
	return p
}

func (w *Workload) jobFailure(job *Workload) Problem {
	p := w.problem(JobFailed)
	p.Job, p.Summary, p.Next = job, job.jobStanding(), "Read the Job's events; no failed run of it was seen."
	if indices := job.Object.(*batchv1.Job).Status.FailedIndexes; indices != nil && *indices != "" {
		p.Summary += " Failed indices: " + *indices + "."
	}
	var latest time.Time
	var crash timeline.Finding
	for _, pod := range job.Pods {
		if f, at := pod.LastCrash(); !at.IsZero() {
			if p.Pods = append(p.Pods, pod); !at.Before(latest) {
				crash, latest = f, at
			}
		}
	}
	if len(p.Pods) > 0 {
		p.Container, p.Summary, p.Next = crash.Container, p.Summary+" "+crash.Summary, crash.Next
		p.FatalLine, p.Times = crash.FatalLine, countAlike(job.Pods, crash)
	}
	return p
}
