package draw

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"podtimeline/scenarios"
	"podtimeline/watch/diagnose"
	"podtimeline/watch/evidence"
	"podtimeline/watch/explain"
	"podtimeline/watch/fatal"
	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

// Headline returns the worst finding or, without one, how the pod stands.
func (s Subject) Headline() (Role, string) {
	switch p := s.Pod; {
	case p.Left && s.Timeline.Source.Saved:
		return Plain, "It is not in the later files."
	case p.Left:
		return Plain, "Its labels stopped matching at " + s.Clock().Tell(p.Gone) + ", so it is no longer watched."
	case s.Problem != nil && (s.Problem.Code == diagnose.NodeNotReady || s.Problem.Code == diagnose.NodeRebooted):
		return Alarm, s.Problem.Summary
	case p.EndedBy != nil:
		return s.endHeadline()
	case len(s.Findings) > 0 && p.Deleted():
		return Bad, "It has been deleted. " + s.Findings[0].Summary
	case len(s.Findings) > 0:
		return Alarm, s.Findings[0].Summary
	}
	return s.standing()
}

// standing is the headline of a pod that has no finding.
func (s Subject) standing() (Role, string) {
	switch p := s.Pod; {
	case p.Deleted() && p.GoneUnseen:
		return Plain, "The pod was deleted while the watch was not looking."
	case p.Deleted():
		return Plain, "The pod was deleted at " + s.Clock().Tell(p.Gone) + "."
	case !p.DeleteAsked.IsZero() && p.Lacks(evidence.Columns):
		return Plain, "Its last events are those of a pod that is being deleted."
	case !p.DeleteAsked.IsZero():
		return Plain, "The pod is being deleted."
	case p.Lacks(evidence.Status):
		return s.sketchHeadline()
	case p.Lacks(evidence.Counts):
		return Plain, "This fragment shows nothing wrong with it."
	case p.Object.Status.Phase == "Succeeded":
		return Good, "Finished: every container succeeded."
	case p.Done():
		return Plain, "The pod has failed, and its status does not say why."
	}
	return s.wellbeing()
}

func (s Subject) endHeadline() (Role, string) {
	act := s.Pod.EndedBy
	words := fmt.Sprintf("At %s the pod was %s.", act.At.Local().Format(time.TimeOnly), act.Words())
	if len(s.Findings) == 0 || s.Findings[0].Code == diagnose.Evicted {
		return Plain, words
	}
	return Bad, words + " " + s.Findings[0].Summary
}

func (s Subject) sketchHeadline() (Role, string) {
	switch p := s.Pod; {
	case p.Ready():
		return Good, "Running and ready."
	case !p.Lacks(evidence.Columns):
		return Plain, "Its STATUS is " + p.Columns.Status + "."
	}
	return Plain, "Its status is unknown, and no event shows anything wrong now."
}

// wellbeing is the headline of a pod that goes on and has no finding.
func (s Subject) wellbeing() (Role, string) {
	p := s.Pod
	took, ready := p.TimeToReady()
	stages := p.Startup(s.Timeline.Now)
	switch largest := stages.Largest(); {
	case s.Recovery() != "":
		return Good, s.Recovery()
	case p.Ready() && s.unexplainedRestart() != "":
		return Warn, "Running and ready, but " + s.unexplainedRestart()
	case p.Ready() && ready && largest.Took() >= time.Second:
		words := fmt.Sprintf("Ready %s after creation; the largest part was %s (%s).",
			human.Duration(took), largest.Name, largest.Words())
		return Good, strings.TrimSpace(words + " " + StageNote(p, largest))
	case p.Ready():
		return Good, "Running and ready."
	case len(stages) > 0:
		last := stages[len(stages)-1]
		words := fmt.Sprintf("Starting: %s, for %s so far. %s", last.Name, human.Duration(last.Took()), StageNote(p, last))
		return Plain, strings.TrimSpace(words)
	}
	return Plain, "Not ready, and nothing is known to be wrong."
}

// unexplainedRestart tells of a recent one from a run of which the status has kept nothing.
func (s Subject) unexplainedRestart() string {
	const recent = 10 * time.Minute
	for _, c := range s.Pod.Containers {
		if r := c.Runs.Last(); c.Running() && r.Skipped > 0 && c.LastEnded() == nil && s.Timeline.Now.Sub(r.From) < recent {
			ago := human.Duration(s.Timeline.Now.Sub(r.From))
			return fmt.Sprintf("%s restarted %s ago; its status does not say why.", human.AsSubject(c.Name), ago)
		}
	}
	return ""
}

// StageNote says what the spec itself adds to a stage of start-up, if that is most of it.
func StageNote(p *timeline.Pod, stage timeline.Stage) string {
	const worthSaying = 5 * time.Second
	if delay := p.ProbeDelay(); stage.Name == "readiness" && delay >= max(stage.Took()/2, worthSaying) {
		return "Its probe does not try for the first " + human.Duration(delay) + ": initialDelaySeconds."
	}
	return ""
}

// Recovery says when the pod got over its failures, if that was within a day, or nothing.
func (s Subject) Recovery() string {
	for _, c := range s.Pod.Containers {
		if r, recovered := diagnose.RecoveryOf(s.Pod, c, s.Timeline.Now); recovered && s.Timeline.Now.Sub(r.At) < 20*time.Hour {
			at, failures := r.At, r.Failures
			when := at.Local().Format("15:04")
			if timeline.IsUndated(at) {
				when = s.Clock().Tell(at)
			}
			return fmt.Sprintf("%s recovered at %s after %s.", human.AsSubject(c.Name), when, human.Plural(failures, "failure"))
		}
	}
	return ""
}

// FatalLine returns the line that explains the death in the headline, or nothing.
func (s Subject) FatalLine() string {
	if len(s.Findings) == 0 || s.Problem != nil && s.Problem.Node != "" && s.Problem.FatalLine == "" {
		return ""
	}
	return s.Findings[0].Death.FatalLine
}

// Context returns what changed before the pod's trouble, or how its Job stands, or nothing.
func (s Subject) Context(values explain.Values) string {
	switch {
	case s.Place.Job != nil:
		return s.Place.Job.Standing()
	case s.Problem != nil:
		return s.Problem.Changed.Sentence(values)
	}
	return ""
}

// Next returns the step to take about the headline, or nothing.
func (s Subject) Next() diagnose.Step {
	switch {
	case s.Problem != nil:
		return s.Problem.Next
	case len(s.Findings) > 0:
		return s.Findings[0].Next
	}
	return diagnose.Step{}
}

// Belonging names the pod's owner, with its revision: "deployment/web rev 4".
func (s Subject) Belonging() string {
	if s.Place.Revision == nil {
		return s.Place.Owner
	}
	return s.Place.Owner + " " + s.Place.Revision.Name()
}

// FindingLines returns every finding with its next step, or the headline if there is none.
func (s Subject) FindingLines(width int) (lines []Line) {
	if len(s.Findings) == 0 {
		role, text := s.Headline()
		return Wrap(role, text, width)
	}
	for i, f := range s.Findings {
		if i == 0 {
			f.Next = s.Next()
		}
		lines = slices.Concat(
			lines,
			Hang(Text(Alarm, "✗ "), Strong, f.Summary, width),
			quoteLines(f.Death.FatalLine, width),
			Hang(Text(Muted, "  → "), Plain, f.Next.String(), width),
		)
	}
	return lines
}

// Expectations returns a scenario's expectations as of a time, ticked where met.
func Expectations(p *scenarios.Progress, at time.Time) (items []Line) {
	for i, expectation := range p.Scenario.Expect {
		switch {
		case p.Met(i, at):
			items = append(items, Text(Good, "✓ "+expectation.Say))
		case p.Over(at):
			items = append(items, Text(Alarm, "✗ "+expectation.Say))
		default:
			items = append(items, Text(Muted, "○ "+expectation.Say))
		}
	}
	return items
}

func quoteLines(fatalLine string, width int) []Line {
	if fatalLine == "" {
		return nil
	}
	const most = 4
	lines := Hang(Text(Muted, "  │ "), Plain, fatal.Message(fatalLine), width)
	return lines[:min(len(lines), most)]
}

// Usage says what a container was last seen to use by a time, or nothing.
func Usage(c *timeline.Container, at time.Time) string {
	s := c.SampleAt(at)
	if s == nil {
		return ""
	}
	memory := human.Bytes(s.Memory)
	if limit := c.Runs.At(c.RunAt(at)).Spec.MemoryBytes(); limit > 0 {
		memory += " of " + human.Bytes(limit)
	}
	return fmt.Sprintf("Last sample: memory %s, CPU %dm.", memory, s.CPU)
}

// Caveats returns what the timeline could not see: its gaps and notes.
func Caveats(t *timeline.Timeline, clock Clock, width int) (lines []Line) {
	lead := Text(Warn, "! ")
	for _, text := range gapSentences(t, clock) {
		lines = append(lines, Hang(lead, Plain, text, width)...)
	}
	for _, note := range t.Notes {
		lines = append(lines, Hang(lead, Plain, note, width)...)
	}
	return lines
}

// gapSentences tells the longest gaps one by one, and sums up the rest.
func gapSentences(t *timeline.Timeline, clock Clock) (sentences []string) {
	const mostTold = 3
	length := func(gap timeline.Gap) time.Duration { return gap.End(t.Now).Sub(gap.From) }
	gaps := slices.SortedStableFunc(slices.Values(t.Gaps), func(a, b timeline.Gap) int { return cmp.Compare(length(b), length(a)) })
	told, rest := gaps[:min(len(gaps), mostTold)], gaps[min(len(gaps), mostTold):]
	slices.SortFunc(told, func(a, b timeline.Gap) int { return a.From.Compare(b.From) })
	for _, gap := range told {
		sentences = append(sentences, fmt.Sprintf("Unseen for %s from %s: %s.", human.Duration(length(gap)), clock.Tell(gap.From), gap.Reason))
	}
	var total time.Duration
	for _, gap := range rest {
		total += length(gap)
	}
	if len(rest) > 0 {
		sentences = append(sentences, fmt.Sprintf("Unseen for %s more, in %s.", human.Duration(total), human.Plural(len(rest), "shorter gap")))
	}
	return sentences
}

// Place returns where a timeline comes from: what is watched, the context and, for one pod, its node.
func Place(t *timeline.Timeline, p *timeline.Pod, width int) Line {
	if p != nil {
		return placeLine(width, p.Title(), t.Source.Context, p.Object.Spec.NodeName)
	}
	return placeLine(width, cmp.Or(t.Source.Target, human.Plural(t.Names(), "pod")), t.Source.Context)
}

// Heading is Place, or the name of the one workload that files hold.
func (s Scene) Heading(width int) Line {
	if s.Workload == nil || s.Source.Target != "" {
		return Place(s.Timeline, nil, width)
	}
	return placeLine(width, s.Workload.Title(), s.Source.Context)
}

// Heading is Place with what the pod belongs to.
func (s Subject) Heading(width int) Line {
	return placeLine(width, s.Pod.Title(), s.Belonging(), s.Timeline.Source.Context, s.Pod.Object.Spec.NodeName)
}

func placeLine(width int, title string, others ...string) Line {
	parts := []Line{Text(Strong, title)}
	for _, part := range others {
		if part != "" {
			parts = append(parts, Text(Muted, part))
		}
	}
	line, _ := Pack(parts, " · ", width)
	return line
}
