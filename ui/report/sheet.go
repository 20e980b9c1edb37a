package report

import (
	"fmt"
	"slices"
	"time"

	"podtimeline/scenarios"
	"podtimeline/ui/draw"
	"podtimeline/watch/timeline"
)

// What a sheet shows in full; the JSON report has the rest.
const (
	sheetRuns     = 30
	sheetLogLines = 10
	sheetPods     = 30
)

// sheet lays out the summary that the text and SVG reports share.
func sheet(t *timeline.Timeline, guides scenarios.Guides, width int) []draw.Line {
	subjects := draw.Subjects(t)
	clock, from, to := draw.Extent(subjects, t.Now, true)
	var parts [][]draw.Line
	switch len(subjects) {
	case 0:
		parts = append(parts, []draw.Line{draw.Place(t, nil, width), draw.Text(draw.Plain, "No pod was seen.")})
	case 1:
	default:
		roster := draw.RosterOf(subjects, width)
		axis := draw.Fit(clock, from, to, width-roster.Gutter())
		rows := roster.Heading(axis)
		for _, s := range subjects {
			rows = append(rows, roster.Row(s, axis, draw.Plain))
		}
		parts = append(parts, []draw.Line{draw.Place(t, nil, width), draw.Tally(subjects)}, rows)
	}
	for _, s := range subjects[:min(len(subjects), sheetPods)] {
		parts = append(parts, podSheet(s, guides[s.Pod.Name], width)...)
	}
	if more := len(subjects) - sheetPods; more > 0 {
		parts = append(parts, []draw.Line{draw.Text(draw.Muted, timeline.Plural(more, "more pod")+" left out; -o json has them all.")})
	}
	parts = append(parts, draw.Caveats(t, clock, width), append(draw.Flow(draw.Legend(), "  ", width), origin(t, clock)))
	var lines []draw.Line
	for _, part := range parts {
		if len(part) > 0 && len(lines) > 0 {
			lines = append(lines, nil)
		}
		for _, line := range part {
			lines = append(lines, line.Cut(width))
		}
	}
	return lines
}

func origin(t *timeline.Timeline, clock draw.Clock) draw.Line {
	if t.Now.IsZero() {
		return nil
	}
	const layout = "2006-01-02 15:04:05"
	text := fmt.Sprintf("From %s to %s", clock.Origin.Local().Format(layout), t.Now.Local().Format(layout+" MST"))
	if t.Source.Server != "" {
		text += " · Kubernetes " + t.Source.Server
	}
	return draw.Text(draw.Muted, text)
}

func podSheet(s draw.Subject, progress *scenarios.Progress, width int) [][]draw.Line {
	words := s.FindingLines(width)
	for _, c := range s.Pod.Containers {
		if countdown := s.Countdown(c); countdown != "" {
			words = append(words, draw.Wrap(draw.Accent, countdown, width)...)
		}
	}
	parts := [][]draw.Line{slices.Concat([]draw.Line{draw.Rule(draw.Place(s.Timeline, s.Pod, width), width)}, s.FigureLines(s.Main, width)), words, picture(s, width)}
	for _, c := range s.Pod.Containers {
		parts = append(parts, containerSheet(s, c, width))
	}
	if took, ok := s.Pod.TimeToReady(); ok && took > 2*time.Second || s.Pod.NeverReady() && len(s.Pod.Startup(s.Timeline.Now)) > 1 {
		parts = append(parts, append([]draw.Line{draw.Text(draw.Strong, "Start-up")}, s.StartupBars(width)...))
	}
	if progress != nil {
		parts = append(parts, append([]draw.Line{draw.Text(draw.Strong, "Expectations")}, draw.Expectations(progress, s.Timeline.Now)...))
	}
	return parts
}

func picture(s draw.Subject, width int) (lines []draw.Line) {
	lanes := s.Lanes()
	gutter := draw.Gutter(lanes, width)
	from := s.Clock().Origin
	if s.Main != nil && s.Main.Runs.Len()+s.Main.UnseenRuns() > sheetRuns {
		from = s.Recent()
	}
	axis := draw.Fit(s.Clock(), from, s.Horizon(), width-gutter)
	for _, line := range axis.Ruler(time.Time{}, s.Lives) {
		lines = append(lines, draw.Blank(gutter).Join(line))
	}
	for _, lane := range lanes {
		lines = append(lines, lane.Title(draw.Plain, gutter-1).Fit(gutter).Join(s.Draw(lane, axis)))
	}
	return lines
}

func containerSheet(s draw.Subject, c *timeline.Container, width int) []draw.Line {
	ledger := s.LedgerOf(c.Name)
	title := draw.Lane{Container: c}.Title(draw.Strong, width/2)
	if ledger.Len() == 0 {
		if h := c.Waiting(); h != nil && h.Blocked() {
			return draw.Hang(title.Add(draw.Plain, ": "), draw.Plain, h.Reason+" "+h.Message, width)
		}
		return nil
	}
	first := max(ledger.Len()-sheetRuns, 0)
	if first > 0 {
		title = title.Addf(draw.Muted, " (the last %d of %d rows)", sheetRuns, ledger.Len())
	}
	lines := append([]draw.Line{title}, ledger.Lines(first, sheetRuns, -1, width)...)
	r := c.LastEnded()
	if r == nil || !r.Failed() && r.Number == 0 {
		return lines
	}
	lead := draw.Blank(1).Addf(draw.Muted, "Run %d: ", r.Number)
	for _, sentence := range s.Pod.Evidence(c, r) {
		lines = append(lines, draw.Hang(lead, draw.Plain, sentence, width)...)
		lead = draw.Blank(lead.Width())
	}
	for _, line := range draw.LogLines(r, sheetLogLines) {
		lines = append(lines, draw.Text(draw.Muted, " │ ").Join(line))
	}
	return lines
}
