package ui

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
	"k8s.io/apimachinery/pkg/types"

	"podtimeline/scenarios"
	"podtimeline/ui/draw"
	"podtimeline/ui/session"
	"podtimeline/watch/recording"
	"podtimeline/watch/timeline"
)

const (
	frameEvery = 50 * time.Millisecond
	// defaultLength is the most that a recording takes at the default speed.
	defaultLength = 50 * time.Second
)

var speeds = []float64{0.25, 0.5, 1, 2, 3, 5, 8, 10, 15, 20, 30, 60, 120, 300, 600, 1800, 3600, 1e4, 3e4, 1e5, 3e5, 1e6}

// Play shows a recording. A speed of 0 chooses one that makes it last under a minute.
func Play(ctx context.Context, t Terminal, replay *session.Replay, speed float64) error {
	return newModel(t, newPlayer(replay, speed)).run(ctx)
}

type player struct {
	replay *session.Replay
	now    *timeline.Timeline
	err    error
	speed  float64
	paused bool
	// last is the time of the previous frame, and zero when none is on its way.
	last   time.Time
	opened types.NamespacedName
}

type frame time.Time

func newPlayer(replay *session.Replay, speed float64) *player {
	p := &player{replay: replay, speed: speed}
	whole := replay.Timeline
	if speed == 0 {
		i, _ := slices.BinarySearch(speeds, max(float64(whole.Now.Sub(whole.Start))/float64(defaultLength), 1))
		p.speed = speeds[min(i, len(speeds)-1)]
	}
	p.seek(p.beginning())
	return p
}

// beginning returns the first moment with a pod to show.
func (p *player) beginning() time.Time {
	whole := p.replay.Timeline
	if len(whole.Pods) > 0 {
		return whole.Pods[0].Seen
	}
	return whole.Start
}

func (p *player) seek(at time.Time) {
	if end := p.replay.Timeline.Now; at.After(end) {
		at = end
	} else if at.Before(p.beginning()) {
		at = p.beginning()
	}
	p.now, p.err = p.replay.Tape.Seek(p.now, at)
}

func (p *player) ended() bool { return !p.now.Now.Before(p.replay.Timeline.Now) }

func (p *player) start() tea.Cmd {
	switch {
	case p.ended() && p.replay.Bounded():
		return tea.Quit
	case p.paused || p.ended() || !p.last.IsZero():
		return nil
	}
	p.last = time.Now()
	return tea.Tick(frameEvery, func(at time.Time) tea.Msg { return frame(at) })
}

func (p *player) update(msg tea.Msg) (tea.Cmd, bool) {
	switch msg := msg.(type) {
	case frame:
		if !p.paused {
			p.seek(p.now.Now.Add(time.Duration(float64(min(time.Since(p.last), time.Second)) * p.speed)))
		}
		p.last = time.Time{}
	case tea.KeyMsg:
		if !p.press(msg) {
			return nil, false
		}
	default:
		return nil, false
	}
	return p.start(), true
}

func (p *player) press(msg tea.KeyMsg) bool {
	whole := p.replay.Timeline
	stride := max(whole.Now.Sub(whole.Start)/20, time.Second)
	slower, _ := slices.BinarySearch(speeds, p.speed)
	switch {
	case key.Matches(msg, keyPause) && p.ended():
		p.seek(whole.Start)
		p.paused = false
	case key.Matches(msg, keyPause):
		p.paused = !p.paused
	case key.Matches(msg, keySlower):
		p.speed = speeds[max(slower-1, 0)]
	case key.Matches(msg, keyFaster):
		p.speed = speeds[min(slower+1, len(speeds)-1)]
	case key.Matches(msg, keyRewind):
		p.seek(p.now.Now.Add(-stride))
	case key.Matches(msg, keyForward):
		p.seek(p.now.Now.Add(stride))
	case key.Matches(msg, keyNext):
		p.step(true)
	case key.Matches(msg, keyPrev):
		p.step(false)
	default:
		return false
	}
	return true
}

// step pauses at the scenario's next or previous step, or at an end of the recording.
func (p *player) step(forward bool) {
	stops := []time.Time{p.beginning(), p.replay.Timeline.Now}
	if progress := p.replay.Guides[p.opened]; progress != nil {
		stops = append(stops, slices.DeleteFunc(slices.Clone(progress.StepAt), time.Time.IsZero)...)
	}
	slices.SortFunc(stops, time.Time.Compare)
	stops = slices.CompactFunc(stops, time.Time.Equal)
	i, exact := slices.BinarySearchFunc(stops, p.now.Now, time.Time.Compare)
	if !forward {
		i--
	} else if exact {
		i++
	}
	p.paused = true
	p.seek(stops[min(max(i, 0), len(stops)-1)])
}

func (p *player) timeline() *timeline.Timeline { return p.now }
func (p *player) guides() scenarios.Guides     { return p.replay.Guides }
func (p *player) journal() *recording.Journal  { return &p.replay.Tape.Journal }

func (p *player) focus(pod *timeline.Pod) {
	if pod != nil {
		p.opened = pod.Name
	}
}

func (p *player) state(clock draw.Clock) draw.Line {
	whole := p.replay.Timeline
	what := "recording"
	switch {
	case whole.Source.Saved:
		what = "saved output"
	case whole.Source.Server != "":
		what += " of Kubernetes " + strings.TrimPrefix(whole.Source.Server, "v")
	}
	line := draw.Text(draw.Muted, what+" ")
	switch {
	case p.now.Down() != nil:
		line = draw.Text(draw.Alarm, "✗ disconnected ").Add(draw.Muted, "in the recording")
	case whole.Now.Equal(whole.Start):
		return line.Add(draw.Plain, "as of "+clock.Now.Local().Format("Jan 2 15:04:05"))
	case p.ended():
		line = line.Add(draw.Accent, "■ end")
	case p.paused:
		line = line.Add(draw.Accent, "‖ paused")
	default:
		line = line.Addf(draw.Accent, "▶ ×%g", p.speed)
	}
	return line.Join(draw.Text(draw.Plain, clock.Tell(clock.Now)).Right(max(len(clock.Tell(whole.Now)), len("+1m00s"), len(clock.Tell(clock.Now))) + 1))
}

func (p *player) hints() []string {
	whole, verb := p.replay.Timeline, "pause"
	switch {
	case whole.Now.Equal(whole.Start):
		return nil
	case p.ended():
		verb = "again"
	case p.paused:
		verb = "play"
	}
	if p.replay.Guides[p.opened] != nil {
		return []string{"space", verb, "n p", "step", "[ ]", "seek"}
	}
	return []string{"space", verb, "[ ]", "seek", "< >", "speed"}
}

func (p *player) warnings() []string {
	if p.err != nil {
		return []string{p.err.Error()}
	}
	return p.replay.Warnings
}

func (*player) recreate(*timeline.Pod) func() { return nil }

func (*player) loading() bool { return false }
