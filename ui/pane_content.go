package ui

import (
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"podtimeline/scenarios"
	"podtimeline/ui/draw"
	"podtimeline/watch/recording"
	"podtimeline/watch/timeline"
)

// logText remembers the last log laid out, since wrapping a long one costs more than a frame may.
type logText struct {
	key  logKey
	laid []draw.Line
}

type logKey struct {
	first        *timeline.LogLine // a log's lines are replaced, never changed in place
	count, width int
	wrap         bool
	note         string
}

func (l *logText) lines(r *timeline.Run, width int, wrap bool) []draw.Line {
	if r == nil {
		return []draw.Line{draw.Text(draw.Muted, "(it had not run by this time)")}
	}
	key := logKey{nil, len(r.Log.Lines), width, wrap, draw.LogNote(r)}
	if key.count > 0 {
		key.first = &r.Log.Lines[0]
	}
	if key != l.key {
		*l = logText{key, logLines(r, width, wrap)}
	}
	return l.laid
}

func logLines(r *timeline.Run, width int, wrap bool) (lines []draw.Line) {
	if r.Log.Cut {
		lines = draw.Wrap(draw.Muted, "(only the last "+timeline.Plural(len(r.Log.Lines), "line")+" were kept; see --tail)", width)
	}
	for _, line := range r.Log.Lines {
		stamp := draw.Text(draw.Muted, line.At.Local().Format("15:04:05.000 "))
		if wrap {
			lines = append(lines, draw.Hang(stamp, draw.Plain, line.Text, width)...)
		} else {
			lines = append(lines, stamp.Add(draw.Plain, line.Text))
		}
	}
	if note := draw.LogNote(r); note != "" {
		lines = append(lines, draw.Wrap(draw.Muted, note, width)...)
	}
	return lines
}

func eventLines(m moment, width int) (lines []draw.Line) {
	for i := range m.life.Events {
		lines = append(lines, draw.EventLines(&m.life.Events[i], m.Clock(), width)...)
	}
	if len(lines) == 0 {
		return draw.Wrap(draw.Muted, "(no events seen; a cluster keeps them for about an hour)", width)
	}
	return lines
}

// yamlText remembers the last state turned into YAML.
type yamlText struct {
	seq  int
	text string
}

var yamlConditions = regexp.MustCompile(`(?m)^  conditions:\n(  [- ] .*\n)+`)

// lines returns one state of a pod. The containers' statuses come first, since they are what changes.
func (y *yamlText) lines(journal *recording.Journal, seq, width int) (lines []draw.Line) {
	if y.text == "" || y.seq != seq {
		o, err := journal.At(seq)
		var text []byte
		if err == nil {
			text, err = yaml.Marshal(o.Pod)
		}
		if err != nil {
			return draw.Wrap(draw.Muted, "(this state cannot be shown: "+err.Error()+")", width)
		}
		rest, status, _ := strings.Cut(string(text), "\nstatus:\n")
		conditions := yamlConditions.FindString(status)
		*y = yamlText{seq, "status:\n" + strings.Replace(status, conditions, "", 1) + conditions + rest}
	}
	for line := range strings.Lines(y.text) {
		name, value, keyed := strings.Cut(strings.TrimSuffix(line, "\n"), ":")
		if !keyed || draw.Width(name) > width/2 {
			lines = append(lines, draw.Wrap(draw.Plain, line, width)...)
			continue
		}
		lead := draw.Text(draw.Accent, name).Add(draw.Muted, ":")
		if rest, spaced := strings.CutPrefix(value, " "); spaced {
			lead, value = lead.Add(draw.Plain, " "), rest
		}
		lines = append(lines, draw.Hang(lead, draw.Plain, value, width)...)
	}
	return lines
}

// section returns lines under a title and before a blank line, or nothing for no lines.
func section(title string, lines []draw.Line) []draw.Line {
	if len(lines) == 0 {
		return nil
	}
	return slices.Concat([]draw.Line{draw.Text(draw.Strong, title)}, lines, []draw.Line{nil})
}

// figureSections are the wide screen's side panel, and part of the info pane.
func figureSections(m moment, progress *scenarios.Progress, width int) []draw.Line {
	var figures, expectations []draw.Line
	columns, times := m.Figures(m.current())
	for _, f := range slices.Concat(columns, times) {
		figures = append(figures, draw.Text(draw.Muted, f.Name).Fit(10).Join(f.Value))
	}
	if progress != nil {
		expectations = draw.Expectations(progress, m.Timeline.Now)
	}
	return slices.Concat(figures, []draw.Line{nil}, section("Expected", expectations),
		section("Share of time seen", m.ShareBars(width)), section("Start-up", m.StartupBars(width)))
}

func infoLines(m moment, progress *scenarios.Progress, warnings []string, width int) []draw.Line {
	caveats := draw.Caveats(m.Timeline, m.Clock(), width)
	for _, warning := range warnings {
		caveats = append(caveats, draw.Hang(draw.Text(draw.Warn, "! "), draw.Plain, warning, width)...)
	}
	return slices.Concat(m.FindingLines(width), []draw.Line{nil}, section("Not seen", caveats), figureSections(m, progress, width))
}
