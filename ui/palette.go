package ui

import (
	"strings"

	"github.com/charmbracelet/lipgloss"

	"podtimeline/ui/draw"
)

// The terminal's own colours suit its background, whatever that is.
const (
	red    lipgloss.Color = "1"
	green  lipgloss.Color = "2"
	yellow lipgloss.Color = "3"
	blue   lipgloss.Color = "4"
	cyan   lipgloss.Color = "6"
)

var bandColours = map[draw.Role]lipgloss.Color{draw.GoodBand: green, draw.WarnBand: yellow, draw.BadBand: red, draw.PlainBand: blue}

// palette has the escape sequences of each role, alone and before each band. Asking
// lipgloss once instead of for every span keeps a frame cheap.
type palette struct {
	before, after [draw.Roles][draw.Roles]string
}

func newPalette(renderer *lipgloss.Renderer) *palette {
	p, plain := &palette{}, renderer.NewStyle()
	set := func(role, behind draw.Role, style lipgloss.Style) {
		p.before[role][behind], p.after[role][behind], _ = strings.Cut(style.Render("@"), "@")
	}
	for role, style := range map[draw.Role]lipgloss.Style{
		draw.Muted: plain.Faint(true), draw.Strong: plain.Bold(true),
		draw.Accent: plain.Foreground(cyan), draw.Picked: plain.Foreground(cyan).Bold(true).Reverse(true),
		draw.Good: plain.Foreground(green), draw.Warn: plain.Foreground(yellow),
		draw.Bad: plain.Foreground(red), draw.Alarm: plain.Foreground(red).Bold(true),
	} {
		set(role, draw.Plain, style)
	}
	for band, colour := range bandColours {
		// Reversed, so that its text has the colour of the terminal's background.
		set(band, draw.Plain, plain.Foreground(colour).Reverse(true))
		for behind, ground := range bandColours {
			set(band, behind, plain.Foreground(colour).Background(ground))
		}
	}
	return p
}

func (p *palette) write(b *strings.Builder, line draw.Line) {
	if hasColour := p.before[draw.Good][draw.Plain] != ""; !hasColour {
		line = line.Uncoloured()
	}
	for _, span := range line {
		b.WriteString(p.before[span.Role][span.Behind])
		b.WriteString(span.Text)
		b.WriteString(p.after[span.Role][span.Behind])
	}
}
