package ui

import (
	"context"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
	"k8s.io/apimachinery/pkg/types"

	"podtimeline/ui/draw"
)

// model is the timeline screen: one pod, or a roster of pods that open one at a time.
type model struct {
	screen
	terminal Terminal
	source   source

	// subjects is what is drawn, gathered when the timeline changes: every pod on
	// the roster, or the one that is open.
	subjects []draw.Subject
	opened   types.NamespacedName // from the roster
	roster   rosterView
	pod      podView
	pane     pane

	notice    draw.Line
	confirmed func() // runs if the next key is y
	back      bool
}

func newModel(t Terminal, s source) *model {
	m := &model{screen: newScreen(t), terminal: t, source: s}
	m.gather()
	return m
}

func (m *model) run(ctx context.Context) error {
	if err := run(ctx, m.terminal, m); err != nil || !m.back {
		return err
	}
	return ErrBack
}

// many reports whether the source has, or can have, more than one pod.
func (m *model) many() bool {
	t := m.source.timeline()
	return t.Source.Workload || t.Names() > 1
}

func (m *model) gather() {
	t := m.source.timeline()
	if p := t.Latest(m.opened); p != nil {
		m.subjects = []draw.Subject{draw.SubjectOf(t, p)}
	} else {
		m.subjects, m.opened = draw.Subjects(t), types.NamespacedName{}
	}
	s, _ := m.subject()
	m.source.focus(s.Pod)
}

// subject returns the pod on screen, if the screen shows one.
func (m *model) subject() (draw.Subject, bool) {
	if len(m.subjects) == 0 || m.many() && m.opened.Name == "" {
		return draw.Subject{}, false
	}
	return m.subjects[0], true
}

func (m *model) Init() tea.Cmd { return m.source.start() }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyMsg:
		return m, eachKey(msg, m.press)
	case tea.MouseMsg:
		m.roll(msg)
	case notice:
		m.notice, m.confirmed = draw.Line(msg), nil
	default:
		cmd, _ := m.tell(msg)
		return m, cmd
	}
	return m, nil
}

// tell offers a message to the source.
func (m *model) tell(msg tea.Msg) (tea.Cmd, bool) {
	cmd, handled := m.source.update(msg)
	if handled {
		m.gather()
	}
	return cmd, handled
}

// press offers a key to each part in turn, the innermost first.
func (m *model) press(msg tea.KeyMsg) tea.Cmd {
	confirmed := m.confirmed
	m.notice, m.confirmed = nil, nil
	s, single := m.subject()
	switch {
	case confirmed != nil && msg.Type != tea.KeyCtrlC:
		if key.Matches(msg, keyConfirm) {
			confirmed()
		}
	case m.pane.kind != noPane && m.pane.press(msg):
	case m.pane.kind != noPane && key.Matches(msg, keyBack):
		m.pane = pane{}
	case single && m.pod.press(msg, s):
	case !single && m.pane.kind == noPane && m.roster.press(msg, m.subjects):
	case m.open(msg):
	case key.Matches(msg, keyBack):
		return m.leave()
	case key.Matches(msg, keyQuit):
		return tea.Quit
	case key.Matches(msg, keySearch) && single:
		m.show(logPane)
		m.pane.press(msg)
	case key.Matches(msg, keySave):
		return m.save()
	case key.Matches(msg, keyRecreate) && single:
		m.notice = draw.Text(draw.Warn, "Only a pod that `run` made can be recreated from here.")
		if m.confirmed = m.source.recreate(s.Pod); m.confirmed != nil {
			m.notice = draw.Text(draw.Warn, "Delete "+s.Pod.Name.Name+" and create it again? ").Add(draw.Strong, "y/n")
		}
	default:
		cmd, _ := m.tell(msg)
		return cmd
	}
	return nil
}

// open handles the keys that open a pod or a pane. A pane's key also closes it.
func (m *model) open(msg tea.KeyMsg) bool {
	kind := noPane
	for candidate, binding := range map[paneKind]key.Binding{
		detailPane: keyOpen, logPane: keyLog, eventsPane: keyEvents, yamlPane: keyYAML, infoPane: keyInfo, helpPane: keyHelp,
	} {
		if key.Matches(msg, binding) {
			kind = candidate
		}
	}
	if kind == noPane {
		return false
	}
	if _, single := m.subject(); !single && kind != helpPane {
		shown, picked := m.roster.shown(m.subjects)
		if len(shown) == 0 {
			return true
		}
		m.opened, m.roster.picked, m.pod, m.pane = shown[picked].Pod.Name, shown[picked].Pod.Name, podView{}, pane{}
		if m.gather(); kind == detailPane {
			return true
		}
	}
	if kind == m.pane.kind {
		kind = noPane
	}
	m.show(kind)
	return true
}

// show opens a pane. A log needs a container's lane.
func (m *model) show(kind paneKind) {
	if s, single := m.subject(); single && kind == logPane && m.pod.moment(s).lane.Container == nil {
		m.pod.lane = 0
		m.pod.chooseLane(s, m.pod.laneIndex(s))
	}
	m.pane = openPane(kind)
}

func (m *model) leave() tea.Cmd {
	switch {
	case m.opened.Name != "":
		m.opened = types.NamespacedName{}
		m.gather()
	case m.terminal.Picked:
		m.back = true
		return tea.Quit
	}
	return nil
}

func (m *model) roll(msg tea.MouseMsg) {
	const notch = 3
	switch s, single := m.subject(); {
	case wheel(msg) == 0:
	case m.pane.kind != noPane:
		m.pane.scroll(notch * wheel(msg))
	case single:
		m.pod.roll(msg, s)
	case msg.Shift:
		m.roster.view.pan(wheel(msg))
	default:
		m.roster.move(m.subjects, wheel(msg))
	}
}
