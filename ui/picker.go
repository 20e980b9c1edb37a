package ui

import (
	"context"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"podtimeline/scenarios"
	"podtimeline/ui/view"
	"podtimeline/watch"
	"podtimeline/watch/timeline"
)

// Menu is what the picker offers.
type Menu struct {
	Scenarios []*scenarios.Scenario
	// Cluster is asked for its pods in the background, unless there is a Problem with it.
	Cluster *watch.Cluster
	Problem error
	// Last is where to put the cursor.
	Last Choice
}

// Choice is a pod to attach to, or a scenario to launch or to play. It is empty if the user quit.
type Choice struct {
	Pod, Scenario string
	Launch        bool
}

// Pick shows the picker.
func Pick(ctx context.Context, t Terminal, menu Menu) (Choice, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if menu.Cluster != nil {
		defer menu.Cluster.Quiet()()
	}
	p := newPicker(ctx, t, menu)
	err := run(ctx, t, p)
	return p.chosen, err
}

type picker struct {
	screen
	Menu
	terminal Terminal
	ctx      context.Context
	stream   *watch.Stream
	pods     timeline.Timeline
	all      []view.Subject

	at, chosen           Choice
	filter               query
	asking               bool
	firstScenario, first int
	preview              preview
}

type opened struct {
	stream *watch.Stream
	err    error
}

func newPicker(ctx context.Context, t Terminal, menu Menu) *picker {
	p := &picker{screen: newScreen(t), Menu: menu, terminal: t, ctx: ctx, at: Choice{Pod: menu.Last.Pod, Scenario: menu.Last.Scenario}}
	p.render(p.layout)
	return p
}

func (p *picker) Init() tea.Cmd {
	if p.Problem != nil {
		return nil
	}
	ctx, c := p.ctx, p.Cluster
	open := func() tea.Msg {
		stream, err := c.Watch(ctx, watch.Target{Namespace: c.Namespace}, watch.Options{PodsOnly: true, Wait: true})
		return opened{stream, err}
	}
	return tea.Batch(open, nextSecond())
}

// nextSecond redraws what changes without a message: a plugin's prompt, and the end of loading.
func nextSecond() tea.Cmd { return tea.Tick(time.Second, func(time.Time) tea.Msg { return second{} }) }

func (p *picker) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	defer p.render(p.layout)
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		p.width, p.height = msg.Width, msg.Height
	case second:
		return p, nextSecond()
	case opened:
		if p.stream, p.Problem = msg.stream, msg.err; msg.err == nil {
			return p, receive(p.ctx, p.stream.C, 0)
		}
	case timeline.Observation:
		p.pods.Apply(msg)
		gathered(p.stream.C, p.stream.Listing, func(o timeline.Observation) { p.pods.Apply(o) })
		p.all = slices.DeleteFunc(view.SceneOf(&p.pods, view.ByAge).Subjects, func(s view.Subject) bool { return s.Pod.Deleted() })
		return p, receive(p.ctx, p.stream.C, gatherFor(len(p.all), p.stream.Listing()))
	case tea.MouseMsg:
		if !p.asking {
			p.move(wheel(msg))
		}
	case tea.KeyMsg:
		return p, eachKey(msg, p.press)
	}
	return p, nil
}

// answered reports whether there is a cluster to launch on.
func (p *picker) answered() bool {
	return p.stream != nil && p.pods.Down() == nil || apierrors.IsForbidden(p.Problem)
}

// listing is the two lists after the filter, with the cursor's index across both.
type listing struct {
	scenarios []*scenarios.Scenario
	pods      []view.Subject
	choices   []Choice
	index     int
}

func (p *picker) listing() (l listing) {
	for _, s := range p.Scenarios {
		if p.filter.matches(s.Name + " " + s.Summary + " " + s.Subject) {
			l.scenarios, l.choices = append(l.scenarios, s), append(l.choices, Choice{Scenario: s.Name})
		}
	}
	for _, s := range p.all {
		if p.filter.matches(s.Pod.Name.Name + " " + s.Pod.Columns.Status) {
			l.pods, l.choices = append(l.pods, s), append(l.choices, Choice{Pod: s.Pod.Name.Name})
		}
	}
	l.index = max(slices.Index(l.choices, p.at), 0)
	return l
}

func (p *picker) move(by int) {
	if l := p.listing(); len(l.choices) > 0 && by != 0 {
		p.at = l.choices[min(max(l.index+by, 0), len(l.choices)-1)]
	}
}

func (p *picker) press(msg tea.KeyMsg) tea.Cmd {
	if p.tooSmall() {
		return programKeys().press(msg)
	}
	if p.filter.takes(msg) {
		p.filter.edit(msg)
		return nil
	}
	keys := p.keys()
	p.asking = false // any other key is a no
	return keys.press(msg)
}

func (p *picker) keys() keyMap {
	l := p.listing()
	var at Choice
	if len(l.choices) > 0 {
		at = l.choices[l.index]
	}
	choose := func(choice Choice) func() tea.Cmd {
		return func() tea.Cmd {
			p.chosen = choice
			return tea.Quit
		}
	}
	onScenario := at.Scenario != ""
	play := on("d", "d", "picker: play the recording", choose(at)).hinted("play the recording").when(onScenario)
	if p.asking {
		launch := on("y", "y", "create the pod", choose(Choice{Scenario: p.at.Scenario, Launch: true})).hinted("create it")
		return slices.Concat(keyMap{launch, play}, programKeys())
	}
	ask := simply(func() { p.at, p.asking = at, true })
	return slices.Concat(
		listKeys("choose a row", "choose", p.height/3, p.move),
		keyMap{
			on("enter", "enter", "run or play the scenario", ask).hinted("open").when(onScenario && p.answered()),
			on("enter", "enter", "run or play the scenario", choose(at)).hinted("open").when(onScenario),
			on("enter", "enter", "open the pod", choose(at)).hinted("attach").when(at.Pod != ""),
			play,
			on("tab", "tab", "picker: scenarios or pods", simply(func() { p.switchList(l) })).hinted("switch list").when(len(l.choices) > 0),
		},
		p.filter.keys("filter"),
		programKeys(),
	)
}

func (p *picker) switchList(l listing) {
	if p.at = l.choices[0]; l.index < len(l.scenarios) && len(l.pods) > 0 {
		p.at = l.choices[len(l.scenarios)]
	}
}
