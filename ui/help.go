package ui

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"

	"podtimeline/ui/draw"
)

// keyHelpRow explains some bindings together. A test keeps docs/commands.md equal to these.
type keyHelpRow struct {
	shown, does string
	bindings    []key.Binding
}

func explain(shown, does string, bindings ...key.Binding) keyHelpRow {
	return keyHelpRow{shown, does, bindings}
}

var keyHelpRows = []keyHelpRow{
	explain("←→ h l", "step back, forward", keyLeft, keyRight),
	explain("↑↓ k j", "lane, pod or line", keyUp, keyDown),
	explain("PgUp PgDn", "a page at a time", keyPageUp, keyPageDown),
	explain("g G", "first, latest", keyFirst, keyLast),
	explain("+ -", "zoom in, out", keyZoomIn, keyZoomOut),
	explain("H L", "pan left, right", keyPanLeft, keyPanRight),
	explain("0", "fit the whole life", keyFit),
	explain("f", "follow now", keyFollow),
	explain("enter", "open in full", keyOpen),
	explain("esc", "go back", keyBack),
	explain("o", "the run's log", keyLog),
	explain("e", "events", keyEvents),
	explain("y", "YAML at the cursor", keyYAML),
	explain("i", "findings and start-up", keyInfo),
	explain("/", "search or filter", keySearch),
	explain("n p", "next, previous match or step", keyNext, keyPrev),
	explain("w", "wrap long lines", keyWrap),
	explain("space", "pause a recording", keyPause),
	explain("< >", "play slower, faster", keySlower, keyFaster),
	explain("[ ]", "seek back, forward", keyRewind, keyForward),
	explain("s", "save all seen so far", keySave),
	explain("r", "recreate a pod that run made", keyRecreate),
	explain("tab", "picker: scenarios or pods", keySwitch),
	explain("d", "picker: play the recording", keyDemo),
	explain("Ctrl+Z", "suspend", keySuspend),
	explain("?", "help", keyHelp),
	explain("q", "quit", keyQuit),
}

func helpLines(width int) []draw.Line {
	const columnWidth = 39
	columns := min(max(width/columnWidth, 1), 3)
	lines := make([]draw.Line, (len(keyHelpRows)+columns-1)/columns)
	for i, row := range keyHelpRows {
		entry := draw.Text(draw.Accent, row.shown).Fit(10).Add(draw.Plain, row.does).Fit(columnWidth)
		lines[i%len(lines)] = lines[i%len(lines)].Join(entry)
	}
	return slices.Concat(lines,
		draw.Wrap(draw.Muted, "The wheel scrolls lists and zooms the timeline; with shift it pans.", width),
		[]draw.Line{nil}, draw.Flow(draw.Legend(), "  ", width), []draw.Line{nil},
		draw.Wrap(draw.Muted, "A wait runs from one run's finish to the next one's start, whatever STATUS says. "+
			"BACK-OFF is the least that the kubelet waits; it is often 10 to 30s later.", width))
}

// hints returns a footer of keys and what they do, in pairs. Help and quit always fit.
func hints(width int, pairs ...string) draw.Line {
	var items []draw.Line
	for pair := range slices.Chunk(pairs, 2) {
		items = append(items, draw.Text(draw.Accent, pair[0]).Add(draw.Muted, " "+pair[1]))
	}
	last := len(items) - 2
	tail, _ := draw.Pack(items[last:], "  ", width)
	head, _ := draw.Pack(items[:last], "  ", width-tail.Width()-2)
	return draw.Spread(head, tail, width)
}
