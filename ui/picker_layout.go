package ui

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"podtimeline/scenarios"
	"podtimeline/ui/draw"
	"podtimeline/watch"
	"podtimeline/watch/human"
)

func (p *picker) layout() []draw.Line {
	l := p.listing()
	const fixed = 7 // header, three rules, two lines of words, keys
	room := p.height - fixed
	shown := p.previewLines(l, room)
	room -= len(shown)
	podRows := min(max(len(p.all), len(p.podNotes(l))), room/2)
	scenarioRows := min(len(catalogueRows(p.Scenarios)), room-podRows)
	header := draw.Text(draw.Strong, "podtimeline").Add(draw.Muted, " · a pod's whole life").Join(p.filter.label())
	footer := p.keys().footer(p.width)
	if p.filter.typing {
		footer = p.filter.footer(p.width)
	}
	return slices.Concat(
		[]draw.Line{draw.Spread(header, p.connection(), p.width)},
		rows(p.scenarioList(l, scenarioRows), scenarioRows+1),
		shown,
		rows(p.podList(l, room-scenarioRows), room-scenarioRows+1),
		[]draw.Line{draw.Text(draw.Muted, strings.Repeat("─", p.width))},
		rows(p.words(l), 2),
		[]draw.Line{footer},
	)
}

// previewLines draw the chosen scenario, if the lists can spare the room. Their number is the same for each.
func (p *picker) previewLines(l listing, room int) []draw.Line {
	const leastRoom, leastRows, mostRows = 15, 8, 14
	if l.index >= len(l.scenarios) || room < leastRoom {
		return nil
	}
	if s := l.scenarios[l.index]; p.preview.name != s.Name {
		p.preview = previewOf(s)
	}
	height := min(max(room/3, leastRows), mostRows)
	return rows(p.preview.lines(p.width, height), height)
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

// window returns the rows of a list that are in view. picked is outside them when the cursor is in the other list.
func window(first *int, picked, total, height int) (from, to int) {
	if picked >= 0 && picked < total {
		*first = scrolled(*first, picked, height, total)
	}
	*first = min(*first, max(total-height, 0))
	return *first, min(*first+height, total)
}

func pickable(isPicked bool, row func(draw.Role) draw.Line) draw.Line {
	if isPicked {
		return draw.Text(draw.Accent, "▸").Join(row(draw.Picked))
	}
	return draw.Blank(1).Join(row(draw.Plain))
}

// catalogueRow is a subject's heading, or one of its scenarios.
type catalogueRow struct {
	subject  string
	scenario *scenarios.Scenario
}

func catalogueRows(all []*scenarios.Scenario) (list []catalogueRow) {
	for i, s := range all {
		if i == 0 || all[i-1].Subject != s.Subject {
			list = append(list, catalogueRow{subject: s.Subject})
		}
		list = append(list, catalogueRow{scenario: s})
	}
	return list
}

func (p *picker) scenarioList(l listing, height int) []draw.Line {
	list, picked, title := catalogueRows(l.scenarios), -1, draw.Text(draw.Strong, "Scenarios")
	if l.index < len(l.scenarios) {
		picked = slices.Index(list, catalogueRow{scenario: l.scenarios[l.index]})
		title = title.Addf(draw.Muted, "  %d of %d", l.index+1, len(l.scenarios))
		p.firstScenario = min(p.firstScenario, picked-1) // which may be its heading
	}
	lines := []draw.Line{draw.Rule(title, p.width)}
	from, to := window(&p.firstScenario, picked, len(list), height)
	for i := from; i < to; i++ {
		s := list[i].scenario
		if s == nil {
			lines = append(lines, draw.Text(draw.Accent, list[i].subject))
			continue
		}
		lines = append(lines, pickable(i == picked, func(role draw.Role) draw.Line {
			return draw.Text(role, s.Name).Fit(18).Add(draw.Muted, s.Summary)
		}))
	}
	return lines
}

func (p *picker) podsInView(title string, l listing, height int) []draw.Line {
	nameWidth := 17
	for _, s := range l.pods {
		nameWidth = min(max(nameWidth, len(s.Pod.Name.Name)), p.width-44)
	}
	picked, heading := l.index-len(l.scenarios), draw.Text(draw.Strong, title)
	from, to := window(&p.first, picked, len(l.pods), height)
	if len(l.pods) > height {
		heading = heading.Addf(draw.Muted, "  %d-%d of %d", from+1, to, len(l.pods))
	}
	lines := []draw.Line{draw.Rule(heading, p.width)}
	for i := from; i < to; i++ {
		s := l.pods[i]
		lines = append(lines, pickable(i == picked, func(role draw.Role) draw.Line {
			return draw.Text(role, draw.Elide(s.Pod.Name.Name, nameWidth)).Fit(nameWidth+1).Join(draw.StatusOf(s).Fit(22)).
				Join(draw.Text(draw.Plain, s.Pod.Columns.Ready()).Right(5)).Add(draw.Muted, "  "+human.Plural(s.Pod.Columns.Restarts, "restart"))
		}))
	}
	return lines
}

func (p *picker) podList(l listing, height int) []draw.Line {
	title := "Pods"
	if p.Cluster != nil {
		title += " in " + p.Cluster.Namespace
	}
	if p.stream != nil && p.stream.Listing() {
		title += ", loading…"
	}
	lines := p.podsInView(title, l, height)
	if p.terminal.prompt(p.width) != nil {
		lines = lines[:1]
	}
	return append(lines, p.podNotes(l)...)
}

// podNotes say why no pod is listed, or pass on a plugin's prompt.
func (p *picker) podNotes(l listing) []draw.Line {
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
		return prompt
	}
	return draw.Hang(draw.Blank(1), draw.Muted, empty, p.width)
}

// words say what enter will do, or what is wrong with the pod under the cursor.
func (p *picker) words(l listing) []draw.Line {
	switch {
	case len(l.choices) == 0:
		return draw.Wrap(draw.Muted, "Nothing matches. Escape clears the filter.", p.width)
	case l.index >= len(l.scenarios):
		return draw.SentenceIn(l.pods[l.index-len(l.scenarios)].Headline(), 2, p.width)
	case p.asking:
		question := fmt.Sprintf("Create a pod in context %s, namespace %s?", p.Cluster.Context, p.Cluster.Namespace)
		return draw.Wrap(draw.Warn, question+" y creates it, and it is deleted when you leave. n cancels.", p.width)
	case p.answered():
		return draw.Wrap(draw.Plain, "Enter runs it on the cluster, after asking. d plays its recording.", p.width)
	}
	return draw.Wrap(draw.Plain, "Enter plays its recording, which was made on a real cluster.", p.width)
}
