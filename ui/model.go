package ui

import (
	"context"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"podtimeline/ui/draw"
	"podtimeline/ui/view"
	"podtimeline/watch/explain"
)

// page is what fills the screen between the header and the footer.
type page interface {
	// refresh reads the timeline again. It returns false if what the page shows is no longer there.
	refresh() bool
	// layout also settles what depends on the size, such as how far a list has scrolled.
	layout(width, height int, drawn *draw.Drawn) []draw.Line
	keys() keyMap
	// mouse gets Y in the lines that layout returned.
	mouse(tea.MouseMsg)
	// pod returns the one whose own page it is, if any.
	pod() (_ view.Subject, ok bool)
	clock() view.Clock
	// heading is the left of the header.
	heading(width int) draw.Line
	// query returns its search or filter, or nil.
	query() *query
}

// model is the timeline screen: a stack of pages, of which the top one is drawn and gets the keys.
// Update lays the frame out after every message and every key, so View changes nothing.
type model struct {
	screen
	terminal     Terminal
	source       source
	pages        []page
	times        view.Times
	viewer       view.Viewer
	yaml         yamlText
	changes      podChanges
	titleAndBell titleAndBell

	notice        draw.Line
	confirmed     func() // runs if the next key is y
	mouseReleased bool
	back          bool
}

func newModel(t Terminal, s source) *model {
	m := &model{screen: newScreen(t), terminal: t, source: s}
	if _, isLive := s.(*liveSource); isLive && t.Bell {
		m.titleAndBell.bell = &bell{}
	}
	m.refresh()
	m.updateTitleAndBell()
	m.redraw()
	return m
}

func (m *model) run(ctx context.Context) error {
	if err := run(ctx, m.terminal, m); err != nil || !m.back {
		return err
	}
	return ErrBack
}

func (m *model) top() page { return m.pages[len(m.pages)-1] }

func (m *model) push(p page) {
	m.pages = append(m.pages, p)
	m.refresh()
}

func (m *model) pop() {
	m.pages = m.pages[:len(m.pages)-1]
	m.refresh()
}

// refresh takes off the pages whose subject has gone, as it has after a rewind.
func (m *model) refresh() {
	if len(m.pages) == 0 || !m.isHome(m.pages[0]) {
		m.pages = []page{m.newHome()}
	}
	for !m.top().refresh() && len(m.pages) > 1 {
		m.pages = m.pages[:len(m.pages)-1]
	}
	subject, _ := m.top().pod()
	m.source.focus(subject.Pod)
}

// showsOnePod reports whether the source has a pod, and can have no other.
func (m *model) showsOnePod() bool {
	t := m.source.timeline()
	if t.Source.Workload || t.Names() != 1 {
		return false
	}
	return !t.Source.Saved || m.story().OnlyPod() != nil
}

func (m *model) isHome(p page) bool {
	if _, compares := p.(*comparisonPage); compares {
		return true
	}
	pod, isPod := p.(*podPage)
	if !m.showsOnePod() {
		return !isPod
	}
	return isPod && m.source.timeline().Latest(pod.name) != nil
}

func (m *model) newHome() page {
	if played, compares := m.source.(*comparison); compares {
		return &comparisonPage{model: m, played: played}
	}
	if m.showsOnePod() {
		return newPodPage(m, m.source.timeline().Pods[0].Name)
	}
	return &rosterPage{model: m}
}

func (m *model) Init() tea.Cmd { return m.source.start() }

func (m *model) Update(msg tea.Msg) (_ tea.Model, cmd tea.Cmd) {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		cmd = eachKey(msg, m.press)
		m.updateTitleAndBell()
		return m, cmd
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.MouseMsg:
		msg.Y -= headerRows
		m.top().mouse(msg)
	case notice:
		m.notice, m.confirmed = draw.Line(msg), nil
	default:
		cmd = m.source.update(msg)
		m.refresh()
		m.updateTitleAndBell()
	}
	m.redraw()
	return m, cmd
}

func (m *model) press(msg tea.KeyMsg) (cmd tea.Cmd) {
	if m.tooSmall() {
		return programKeys().press(msg)
	}
	confirmed := m.confirmed
	m.notice, m.confirmed = nil, nil
	switch q := m.top().query(); {
	case confirmed != nil && msg.String() == "y":
		confirmed()
	case confirmed != nil && msg.Type != tea.KeyCtrlC: // any other key is a no
	case q != nil && q.takes(msg):
		q.edit(msg)
	default:
		cmd = m.keysOf(m.top()).press(msg)
	}
	m.refresh()
	m.redraw()
	return cmd
}

// keysOf returns all that works on a page: the earlier an action, the greater its claim to a key.
func (m *model) keysOf(p page) keyMap {
	canGoBack := len(m.pages) > 1 || m.terminal.Picked
	first, second := p.keys(), m.source.keys()
	if len(m.pages) == 1 { // nothing else on the first screen says that a recording has keys
		first, second = second, first
	}
	return slices.Concat(
		first,
		second,
		keyMap{
			on("esc", "esc", "go back", m.goBack).hinted("back").when(canGoBack),
			on("t", "t", "relative or clock time", simply(m.switchTimes)),
			on("m", "m", "release or take the mouse", simply(m.switchMouse)),
			on("s", "s", "save all seen so far", m.save),
			on("?", "?", "help", simply(m.switchHelp)).hinted("help"),
		},
		programKeys(),
	)
}

func (m *model) goBack() tea.Cmd {
	if m.back = len(m.pages) == 1; m.back {
		return tea.Quit
	}
	m.pop()
	return nil
}

func (m *model) switchTimes() { m.times = m.top().clock().Other() }

func (m *model) wantsMouse() bool { return !m.mouseReleased }

func (m *model) updateTitleAndBell() { m.titleAndBell.update(m.source, time.Now(), m.story) }

func (m *model) story() *explain.Story { return m.viewer.Explain(m.source.timeline()) }

func (m *model) currentScene() view.Scene { return m.viewer.Scene(m.source.timeline(), m.times) }

func (m *model) rings() int { return m.titleAndBell.rings() }

func (m *model) title() string {
	if m.ascii {
		return draw.ASCII(m.titleAndBell.title)
	}
	return m.titleAndBell.title
}

func (m *model) switchMouse() {
	m.mouseReleased = !m.mouseReleased
	m.notice = draw.Text(draw.Accent, "The mouse is podtimeline's again.")
	if m.mouseReleased {
		m.notice = draw.Text(draw.Accent, "The mouse is the terminal's, so text can be selected. m takes it back.")
	}
}

func (m *model) switchHelp() {
	if _, open := m.top().(*helpPage); open {
		m.pop()
		return
	}
	m.push(&helpPage{beneath: m.top(), actions: m.keysOf(m.top()).inForce()})
}

// confirm asks a question in place of the legend.
func (m *model) confirm(question string, do func()) {
	m.notice, m.confirmed = draw.Text(draw.Warn, question+" ").Add(draw.Strong, "y/n"), do
}
