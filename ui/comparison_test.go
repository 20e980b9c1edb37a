package ui

import (
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"podtimeline/ui/draw"
	"podtimeline/ui/session"
)

func compared(width, height int, names ...string) (*model, *comparison) {
	var sides []session.Side
	for _, name := range names {
		sides = append(sides, session.Side{Replay: demo(name), Label: name})
	}
	c := newComparison(sides, 0)
	m := newModel(Terminal{Out: io.Discard}, c)
	m.Update(tea.WindowSizeMsg{Width: width, Height: height})
	return m, c
}

func TestSidesKeepLevelThroughSeeksBothWays(t *testing.T) {
	m, c := compared(80, 24, "oom", "crash", "bad-rollout")
	for key := range strings.FieldsSeq("] ] [ ] ] ] n [ p ]") {
		press(m, key)
		sides := c.present()
		clock := sides.Clock()
		for i, side := range sides {
			if want := min(clock.Now.Sub(clock.Origin), c.sides[i].whole.Elapsed()); (side.Elapsed() - want).Abs() > time.Second {
				t.Errorf("after %s, %s is at %s, want %s", key, side.Label, side.Elapsed(), want)
			}
		}
	}
}

func TestASideHasTheLanesThatItHasAlone(t *testing.T) {
	_, c := compared(100, 40, "crash", "sidecar")
	c.seek(c.longest.Origin.Add(30 * time.Second))
	sides := c.present()
	together := sides.Picture(draw.Frame{Width: 100, Height: 40, Picked: -1})
	together.Axis = draw.Axis{Clock: sides.Clock(), From: sides.Clock().Origin, Cell: time.Second, Width: 60}
	lanes := func(p draw.Picture, row draw.Row) string {
		p.Gutter, p.Rows = 0, []draw.Row{{Track: row.Track, Height: 1, Groups: []string{""}}}
		return p.Lines(time.Time{}, &draw.Drawn{})[draw.RulerRows].String()
	}
	rows := together.Rows
	for _, side := range sides {
		alone := draw.Picture{Axis: draw.Axis{Clock: side.Clock(), From: side.Origin, Cell: time.Second, Width: 60}}
		for _, track := range side.Subjects[0].Tracks() {
			got, want := lanes(together, rows[0]), lanes(alone, draw.Row{Track: track})
			if got != want || strings.TrimSpace(got) == "" {
				t.Errorf("%s, %s:\n%s\nwant\n%s", side.Label, track.Title().Name, got, want)
			}
			rows = rows[1:]
		}
	}
}

func TestASideThatEndsFirstStaysAsLastSeen(t *testing.T) {
	m, _ := compared(120, 30, "oom", "crash")
	screen := ansi.Strip(press(m, "] ] ] ] ] ] ] ] ] ] ] ] ] ] ]"))
	_, picture, _ := strings.Cut(screen, "▸oom")
	ended, goingOn, _ := strings.Cut(picture, "─ crash")
	if !strings.Contains(screen, "too much memory") || !strings.Contains(ended, "recorded to +") {
		t.Errorf("the side that ended lacks its headline or its end:\n%s", screen)
	}
	if strings.Contains(ended, "··") || strings.Contains(ended, "deleted") {
		t.Errorf("the side that ended is drawn as going on, or as deleted:\n%s", screen)
	}
	if !strings.Contains(goingOn, "··") || strings.Contains(goingOn, "recorded to") {
		t.Errorf("the longer side is not drawn as going on:\n%s", screen)
	}
}

func TestASideOpensAloneAndEscapeLeadsBack(t *testing.T) {
	m, _ := compared(80, 24, "oom", "bad-rollout")
	for _, step := range []struct{ keys, want string }{
		{"n enter", `/oom-\w+ .* oom ■ end`},
		{"esc down enter", `deployment/bad-rollout-\w+ .* bad-rollout ■ end`},
		{"esc t", `oom beside bad-rollout .* ■ end +\+\d`},
	} {
		header, _, _ := strings.Cut(ansi.Strip(press(m, step.keys)), "\n")
		if !regexp.MustCompile(step.want).MatchString(header) {
			t.Errorf("after %s the header is %q, want %s", step.keys, header, step.want)
		}
	}
}

func TestFourSidesAreAllOnScreen(t *testing.T) {
	names := []string{"mixed", "bad-rollout", "init-sequence", "job-retries"}
	for _, size := range [][2]int{{80, 24}, {160, 45}} {
		m, _ := compared(size[0], size[1], names...)
		for _, keys := range []string{"", "] ] ] ] ]", "n", "+ + H"} {
			screen := ansi.Strip(press(m, keys))
			for _, name := range names {
				if !regexp.MustCompile(`(?ms)^` + name + ` .*^─ ▸?` + name + ` `).MatchString(screen) {
					t.Errorf("%s lacks its headline or its rule:\n%s", name, screen)
				}
			}
		}
	}
}
