package report

import (
	"fmt"
	"slices"
	"strings"

	"podtimeline/scenarios"
	"podtimeline/ui/draw"
	"podtimeline/ui/view"
	"podtimeline/watch/evidence"
	"podtimeline/watch/explain"
	"podtimeline/watch/fatal"
	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

// mostAlikeNamed is how many of the pods that one stands for are named under it.
const mostAlikeNamed = 20

// alikePods have one story, which a report tells of the first.
type alikePods struct {
	shown   view.Subject
	others  []view.Subject
	healthy bool
}

// likeness is what pods must have in common to be told as one.
type likeness struct {
	namespace, family string
	// The rest is zero for a healthy pod.
	revision        *explain.Revision
	problem         *explain.Problem
	troubles, stage string
}

// groupAlike keeps the order of the pods, but puts the healthy last.
func groupAlike(pods []view.Subject, guides scenarios.Guides) []alikePods {
	var groups []alikePods
	indices := map[likeness]int{}
	for _, pod := range pods {
		like, healthy := likenessOf(pod)
		hasOwnExpectations := guides[pod.Pod.Name] != nil
		if i, found := indices[like]; found && !hasOwnExpectations {
			groups[i].others = append(groups[i].others, pod)
			continue
		}
		indices[like] = len(groups)
		groups = append(groups, alikePods{shown: pod, healthy: healthy})
	}
	troubled := slices.DeleteFunc(slices.Clone(groups), func(g alikePods) bool { return g.healthy })
	return append(troubled, slices.DeleteFunc(groups, func(g alikePods) bool { return !g.healthy })...)
}

func likenessOf(pod view.Subject) (like likeness, healthy bool) {
	like = likeness{namespace: pod.Pod.Name.Namespace, family: familyOf(pod)}
	troubles := troublesOf(pod)
	if len(troubles) == 0 && (leftInOrder(pod.Pod) || pod.Verdict().Health == explain.Healthy) {
		return like, true
	}
	like.revision, like.problem = pod.Place.Revision, pod.Problem
	like.troubles = strings.Join(troubles, "\n")
	if len(troubles) == 0 || pod.Pod.Deleted() {
		like.stage = draw.StatusOf(pod).String()
	}
	return like, false
}

// familyOf returns a pod's owner or, without one, what it runs.
func familyOf(pod view.Subject) string {
	if pod.Place.Owner != "" {
		return pod.Place.Owner
	}
	var programs []string
	for _, c := range slices.Concat(pod.Pod.Object.Spec.InitContainers, pod.Pod.Object.Spec.Containers) {
		programs = append(programs, fmt.Sprint(c.Name, c.Image, c.Command, c.Args))
	}
	return strings.Join(programs, "\n")
}

func leftInOrder(p *timeline.Pod) bool {
	_, wasReady := p.TimeToReady()
	return wasReady && (p.Deleted() || !p.DeleteAsked.IsZero())
}

// troublesOf returns each kind of thing that is or was wrong with a pod once, without times and counts.
func troublesOf(pod view.Subject) (troubles []string) {
	for _, f := range pod.Findings {
		troubles = append(troubles, fmt.Sprintf("%s %s %s %s", f.Container, f.Code, f.Detail, f.Likeness))
	}
	for _, life := range pod.Lives {
		for _, c := range life.Containers {
			troubles = append(troubles, troublesOfContainer(c)...)
		}
	}
	slices.Sort(troubles)
	return slices.Compact(troubles)
}

func troublesOfContainer(c *timeline.Container) (troubles []string) {
	add := func(trouble string) { troubles = append(troubles, c.Name+": "+trouble) }
	for _, r := range c.Runs.From(c.Runs.Len() - sheetRuns) {
		if r.Failed() || r.Exited && r.ExitCode != 0 {
			add(r.Ending())
		}
		if r.Fatal.Text != "" {
			add(fatal.WithoutTimesAndIDs(r.Fatal.Text))
		}
	}
	if c.Restarts > 0 {
		add("restarted")
	}
	if c.Pulls.Len() > 0 {
		add("failed to pull")
	}
	if c.Flaps > 0 {
		add("stopped being ready")
	}
	if c.Kind == timeline.Ephemeral {
		add("added to debug")
	}
	return troubles
}

// otherLines names the pods that the one shown stands for, each with how it differs.
func (g alikePods) otherLines(width int) (lines []draw.Line) {
	if len(g.others) == 0 {
		return nil
	}
	title := "Alike"
	if g.healthy {
		title = "Also healthy"
	}
	lines = []draw.Line{nil, draw.Text(draw.Strong, title).Addf(draw.Muted, " (%s)", human.Plural(len(g.others), "more pod"))}
	named := g.others[:min(len(g.others), mostAlikeNamed)]
	nameWidth := 0
	for _, other := range named {
		nameWidth = min(max(nameWidth, draw.Width(other.Pod.Name.Name)), width/2)
	}
	shown := traitsOf(g.shown)
	for _, other := range named {
		name := draw.Blank(1).Add(draw.Plain, draw.Elide(other.Pod.Name.Name, nameWidth)).Fit(nameWidth + 3)
		differences := slices.DeleteFunc(traitsOf(other), func(trait string) bool { return slices.Contains(shown, trait) })
		lines = append(lines, draw.Hang(name, draw.Muted, strings.Join(differences, " · "), width)...)
	}
	if more := len(g.others) - len(named); more > 0 {
		lines = append(lines, draw.Blank(1).Addf(draw.Muted, "and %d more, which have a row in the first picture", more))
	}
	return lines
}

// traitsOf returns what can differ between alike pods.
func traitsOf(pod view.Subject) (traits []string) {
	p := pod.Pod
	if r := pod.Place.Revision; r != nil {
		traits = append(traits, r.Name())
	}
	if !p.Lacks(evidence.Columns) {
		traits = append(traits, draw.StatusOf(pod).String())
	}
	if !p.Lacks(evidence.Counts) {
		traits = append(traits, human.Plural(p.Columns.Restarts, "restart"))
	}
	if took, wasReady := p.TimeToReady(); wasReady {
		traits = append(traits, "ready after "+human.Duration(took))
	} else if p.NeverReady() {
		traits = append(traits, "never ready")
	}
	if node := p.Object.Spec.NodeName; node != "" {
		traits = append(traits, "on "+node)
	}
	if len(pod.Lives) > 1 {
		traits = append(traits, fmt.Sprintf("created %d times", len(pod.Lives)))
	}
	if p.EndedBy != nil {
		traits = append(traits, p.EndedBy.Words())
	}
	for _, e := range p.Events {
		if warning := "! " + e.Reason; e.Warning && !slices.Contains(traits, warning) {
			traits = append(traits, warning)
		}
	}
	return traits
}
