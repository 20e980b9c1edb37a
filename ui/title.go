package ui

import (
	"cmp"
	"fmt"

	"github.com/charmbracelet/x/ansi"
	corev1 "k8s.io/api/core/v1"

	"podtimeline/ui/draw"
	"podtimeline/watch/explain"
	"podtimeline/watch/timeline"
)

// A title begins with one of these, since a tab shows only its first few characters.
const (
	troubleMark   = "✗"
	wellMark      = "✓"
	unsettledMark = "○"
)

// standing is how the watched pods are, apart from their problems.
type standing struct {
	state, name string
	isWell      bool
}

// titleOf returns the terminal's title: "✗ CrashLoopBackOff web-1 · podtimeline".
func titleOf(story *explain.Story) string {
	s := standingOf(story)
	switch {
	case story.Down() != nil:
		return title(troubleMark, "disconnected", s.name)
	case len(story.Problems) > 0:
		return title(troubleMark, s.state, s.name)
	case s.isWell:
		return title(wellMark, s.state, s.name)
	}
	return title(unsettledMark, s.state, s.name)
}

func loadingTitle(t *timeline.Timeline) string {
	if t.Down() != nil {
		return title(troubleMark, "disconnected", t.Source.Target)
	}
	return title(unsettledMark, "loading", t.Source.Target)
}

// title cleans the state and the name, which come from a cluster or a file.
func title(mark, state, name string) string {
	const mostCells = 100
	text := draw.Clean(mark + " " + state + " " + cmp.Or(name, "pods"))
	return ansi.Truncate(text, mostCells, "…") + " · podtimeline"
}

func standingOf(story *explain.Story) standing {
	if isOfOnePod := !story.Source.Workload && story.Names() == 1; isOfOnePod {
		return podStanding(story, story.Latest(story.Pods[0].Name))
	}
	if w := story.Subject(); w != nil {
		return workloadStanding(w)
	}
	return groupStanding(story.Timeline)
}

func podStanding(story *explain.Story, p *timeline.Pod) standing {
	if p.Deleted() {
		return standing{state: "gone", name: p.Name.Name}
	}
	if problem := story.ProblemOf(p); problem != nil && p.Columns.Status == "Running" { // which would say nothing of it
		return standing{state: string(problem.Code), name: p.Name.Name}
	}
	return standing{p.Columns.Status, p.Name.Name, p.Ready() || hasSucceeded(p)}
}

func workloadStanding(w *explain.Workload) standing {
	isComplete := w.Outcome == explain.Complete
	switch {
	case !w.Gone.IsZero():
		return standing{state: "gone", name: w.Title()}
	case w.Kind == "CronJob" && len(w.Jobs) == 0:
		return standing{state: "no runs", name: w.Title()}
	case w.Kind == "CronJob":
		return standing{string(w.Outcome), w.Title(), isComplete}
	case w.Kind == "Job":
		return standing{fmt.Sprintf("%d/%d succeeded", w.Ready, w.Desired), w.Title(), isComplete}
	}
	return standing{fmt.Sprintf("%d/%d ready", w.Ready, w.Desired), w.Title(), isComplete && w.Ready >= w.Desired}
}

// groupStanding counts the pods that are meant to be ready.
func groupStanding(t *timeline.Timeline) standing {
	ready, all := 0, 0
	for _, p := range t.Pods {
		if p.Deleted() || hasSucceeded(p) {
			continue
		}
		all++
		if p.Ready() {
			ready++
		}
	}
	return standing{fmt.Sprintf("%d/%d ready", ready, all), t.Source.Target, all > 0 && ready == all}
}

func hasSucceeded(p *timeline.Pod) bool { return p.Object.Status.Phase == corev1.PodSucceeded }
