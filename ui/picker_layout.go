package ui

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"podtimeline/ui/draw"
	"podtimeline/watch"
	"podtimeline/watch/timeline"
)

func (p *picker) layout() []draw.Line {
	l := p.listing()
	const fixed = 7 // header, three rules, two lines of words, keys
	room := p.height - fixed
	scenarioRows := min(len(p.Scenarios), (room+1)/2+max(room-20, 0)/4)
	if p.Problem != nil {
		scenarioRows = min(len(p.Scenarios), room-2)
	}
	header := draw.Text(draw.Strong, "podtimeline").Add(draw.Muted, " · a pod's whole life").Join(p.filter.label())
	footer := p.keys().footer(p.width)
	if p.filter.typing {
		footer = p.filter.footer(p.width)
	}
	return slices.Concat(
		[]draw.Line{draw.Spread(header, p.connection(), p.width)},
		rows(p.scenarioList(l, scenarioRows), scenarioRows+1),
		rows(p.podList(l, room-scenarioRows), room-scenarioRows+1),
		[]draw.Line{draw.Text(draw.Muted, strings.Repeat("─", p.width))},
		rows(p.words(l), 2),
		[]draw.Line{footer},
	)
}

func (p *picker) connection() draw.Line {
	switch {
	case p.answered():
		return draw.Text(draw.Good, "● ").Add(draw.Plain, p.Cluster.Context).Cut(p.width / 2)
	case p.Problem != nil || p.stream != nil:
		return draw.Text(draw.Muted, "○ no cluster")
	}
	return draw.Text(draw.Muted, "○ asking "+p.Cluster.Context+"…").Cut(p.width / 2)
}

// list returns a rule and the rows in view. picked is outside them when the cursor is in the other list.
func (p *picker) list(title string, first *int, picked, total, height int, row func(i int, role draw.Role) draw.Line) []draw.Line {
	if picked >= 0 && picked < total {
		*first = scrolled(*first, picked, height, total)
	}
	*first = min(*first, max(total-height, 0))
	last, heading := min(*first+height, total), draw.Text(draw.Strong, title)
	if total > height {
		heading = heading.Addf(draw.Muted, "  %d-%d of %d", *first+1, last, total)
	}
	lines := []draw.Line{draw.Rule(heading, p.width)}
	for i := *first; i < last; i++ {
		if i == picked {
			lines = append(lines, draw.Text(draw.Accent, "▸").Join(row(i, draw.Picked)))
		} else {
			lines = append(lines, draw.Blank(1).Join(row(i, draw.Plain)))
		}
	}
	return lines
}

func (p *picker) scenarioList(l listing, height int) []draw.Line {
	return p.list("Scenarios", &p.firstScenario, l.index, len(l.scenarios), height, func(i int, role draw.Role) draw.Line {
		return draw.Text(role, l.scenarios[i].Name).Fit(18).Add(draw.Muted, l.scenarios[i].Summary)
	})
}

func (p *picker) podList(l listing, height int) []draw.Line {
	title, nameWidth := "Pods", 17
	if p.Cluster != nil {
		title += " in " + p.Cluster.Namespace
	}
	if p.stream != nil && p.stream.Listing() {
		title += ", loading…"
	}
	for _, s := range l.pods {
		nameWidth = min(max(nameWidth, len(s.Pod.Name.Name)), p.width-44)
	}
	lines := p.list(title, &p.first, l.index-len(l.scenarios), len(l.pods), height, func(i int, role draw.Role) draw.Line {
		s := l.pods[i]
		return draw.Text(role, draw.Elide(s.Pod.Name.Name, nameWidth)).Fit(nameWidth+1).Join(s.Status().Fit(22)).
			Join(draw.Text(draw.Plain, s.Pod.Columns.Ready()).Right(5)).Add(draw.Muted, "  "+timeline.Plural(s.Pod.Columns.Restarts, "restart"))
	})
	var empty string
	switch {
	case errors.Is(p.Problem, watch.ErrNoKubeconfig):
		empty = "No kubeconfig found. Set KUBECONFIG or pass --kubeconfig to see your pods."
	case p.Problem != nil:
		empty, _, _ = strings.Cut(p.Problem.Error(), "\n")
	case p.stream == nil:
		empty = "Waiting for the cluster…"
	case len(l.pods) == 0 && len(p.all) > 0:
		empty = "None matches the filter."
	case len(l.pods) == 0:
		empty = "None. -n chooses another namespace."
	}
	if prompt := p.terminal.prompt(p.width); prompt != nil {
		return append(lines[:1], prompt...)
	}
	return append(lines, draw.Hang(draw.Blank(1), draw.Muted, empty, p.width)...)
}

// words say what enter will do, or what is wrong with the pod under the cursor.
func (p *picker) words(l listing) []draw.Line {
	switch {
	case len(l.choices) == 0:
		return draw.Wrap(draw.Muted, "Nothing matches. Escape clears the filter.", p.width)
	case l.index >= len(l.scenarios):
		role, headline := l.pods[l.index-len(l.scenarios)].Headline()
		return clipped(draw.Wrap(role, headline, p.width), 2, p.width)
	case p.asking:
		question := fmt.Sprintf("Create a pod in context %s, namespace %s?", p.Cluster.Context, p.Cluster.Namespace)
		return draw.Wrap(draw.Warn, question+" y creates it, and it is deleted when you leave. n cancels.", p.width)
	case p.answered():
		return draw.Wrap(draw.Plain, "Enter runs it on the cluster, after asking. d plays its recording.", p.width)
	}
	return draw.Wrap(draw.Plain, "Enter plays its recording, which was made on a real cluster.", p.width)
}
