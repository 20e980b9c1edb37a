package draw

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/diagnose"
	"podtimeline/watch/explain"
	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

// Sentence is a part of what a screen leads with.
type Sentence struct {
	Role Role
	Text string
}

// Wrap keeps the mark of a quoted log line on each of its rows.
func (s Sentence) Wrap(width int) []Line {
	quoted, isQuoted := strings.CutPrefix(s.Text, explain.QuoteMark)
	if !isQuoted {
		return Wrap(s.Role, s.Text, width)
	}
	lines := Wrap(s.Role, quoted, width-Width(explain.QuoteMark))
	for i := range lines {
		lines[i] = Text(s.Role, explain.QuoteMark).Join(lines[i])
	}
	return lines
}

// Words returns the worst problem with what changed and the next step or, without one, how the workload stands.
func (s Scene) Words(values explain.Values) []Sentence {
	if len(s.Problems) == 0 {
		return s.standing(values)
	}
	worst := s.Problems[0]
	words := []Sentence{{Alarm, s.Located(worst)}, {Plain, explain.Quote(worst.FatalLine)}, {Strong, worst.Changed.Sentence(values)}}
	if s.Workload != nil && worst.Workload == s.Workload {
		words = append(words, Sentence{Plain, s.Workload.Schedule()})
	}
	return spoken(append(words, Sentence{Muted, Step(worst.Next)})...)
}

// StepMark begins a next step.
const StepMark = "→ "

// Step returns a next step as a screen shows it, or nothing if the line quoted says as much.
func Step(next diagnose.Step) string {
	if next == (diagnose.Step{}) || next.IsObvious {
		return ""
	}
	return StepMark + next.String()
}

func spoken(sentences ...Sentence) []Sentence {
	return slices.DeleteFunc(sentences, func(s Sentence) bool { return s.Text == "" })
}

// Located says whose a problem is, where the scene has more than one owner and its summary does not.
func (s Scene) Located(p explain.Problem) string {
	switch {
	case s.Workload != nil, p.Node != "", p.Job != nil:
	case p.Revision != nil && strings.HasPrefix(p.Summary, p.Revision.Name()):
		return p.Owner + " " + p.Summary
	case p.Revision != nil:
		return p.Owner + ": " + p.Summary
	case p.Owner == "" && len(p.Pods) == 1:
		return p.Pods[0].Name.Name + ": " + p.Summary
	}
	return p.Summary
}

func (s Scene) standing(values explain.Values) []Sentence {
	w := s.Workload
	if w == nil {
		return nil
	}
	standing, newest := Sentence{Plain, w.Standing()}, w.Newest()
	if w.Outcome == explain.Complete && w.Desired > 0 && w.Gone.IsZero() {
		standing.Role = Good
	}
	for _, subject := range s.Subjects {
		if recovery := subject.Recovery(); recovery != "" {
			return []Sentence{standing, {Plain, subject.Pod.Name.Name + ": " + recovery}}
		}
	}
	if newest != nil && newest.Trouble() != "" {
		return []Sentence{standing, {Warn, "Earlier pods of it had failed. At the time: " + EventMessage(newest.Trouble())}}
	}
	if newest == nil || newest.Previous() == nil {
		return []Sentence{standing}
	}
	previous := newest.Previous()
	if trouble := previous.Trouble(); trouble != "" && !previous.Worked() {
		before := Sentence{Warn, fmt.Sprintf("Before it, %s had failed. At the time: %s", previous.Name(), EventMessage(trouble))}
		return spoken(standing, before, Sentence{Plain, previous.ChangedSinceItWorked().SentenceAbout(values)})
	}
	return spoken(standing, Sentence{Plain, newest.ChangedFromPrevious().Sentence(values)})
}

// ProblemLines returns up to most problems in full, the worst first.
func (s Scene) ProblemLines(most int, values explain.Values, width int) (lines []Line) {
	for _, p := range s.Problems[:min(len(s.Problems), most)] {
		lines = append(lines, Hang(Text(Alarm, "✗ "), Strong, s.Located(p), width)...)
		lines = append(lines, quoteLines(p.FatalLine, width)...)
		if changed := p.Changed.Sentence(values); changed != "" {
			lines = append(lines, Hang(Blank(2), Plain, changed, width)...)
		}
		lines = append(lines, Hang(Text(Muted, "  → "), Plain, p.Next.String(), width)...)
	}
	if more := len(s.Problems) - most; more > 0 {
		lines = append(lines, Text(Muted, human.Plural(more, "more problem")+" left out; -o json has them all."))
	}
	return lines
}

// ObjectLines lists what files without pods do hold: how each workload stands, and the last events of everything.
func (s Scene) ObjectLines(width int) (lines []Line) {
	const mostEvents = 5
	add := func(kind, name, standing string, events []timeline.Event) {
		lines = append(lines, Hang(Text(Strong, strings.ToLower(kind)+"/"+name+" "), Plain, standing, width)...)
		for _, e := range events[max(len(events)-mostEvents, 0):] {
			lines = append(lines, EventLines(&e, Clock{Origin: s.Now, Now: s.Now, Times: OnTheClock}, width)...)
		}
	}
	for _, w := range s.Workloads {
		add(w.Kind, w.Name.Name, w.Standing(), WorkloadEvents(w))
	}
	for r := range s.Resources() {
		if state := r.States.Last(); state != nil {
			add(r.Kind, r.Name.Name, cmp.Or(strings.Join(state.Troubles, ", "), "Ready"), r.Events)
		} else if claim, isClaim := r.Object.(*corev1.PersistentVolumeClaim); isClaim {
			add(r.Kind, r.Name.Name, string(claim.Status.Phase), r.Events)
		}
	}
	for _, kind := range s.KindsKnownByEvents() {
		for _, o := range s.KnownByEvents(kind) {
			add(kind, o.Name.Name, "", o.Events)
		}
	}
	return lines
}

// Tally sums up the pods, and counts the warnings of those that have gone.
func (s Scene) Tally() Line {
	tally := Tally(s.Subjects)
	if s.Workload == nil {
		return tally
	}
	if warnings := s.Workload.WarningsOfGonePods(); warnings > 0 {
		tally = tally.Add(Warn, human.Plural(warnings, "warning")).Add(Muted, " on gone pods")
	}
	return tally
}
