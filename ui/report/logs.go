package report

import (
	"fmt"
	"io"
	"slices"

	"podtimeline/ui/draw"
	"podtimeline/watch/timeline"
)

// Logs prints every run's lines as they come, each after its pod, container and run.
type Logs struct {
	Out io.Writer

	// last is the latest line printed of each run, by container ID.
	last map[string]timeline.LogLine
}

// Change prints what is new in the log that an observation, already applied, brought to a pod.
func (l *Logs) Change(o timeline.Observation, p *timeline.Pod) error {
	if o.Log == nil || p == nil {
		return nil
	}
	c := p.Container(o.Log.Container)
	i := c.Runs.Len() - 1
	for c.Runs.At(i).ID != o.Log.Run {
		i--
	}
	for _, line := range l.unprinted(o.Log) {
		text := fmt.Sprintf("%s %s %d  %s", p.Name.Name, c.Name, c.Runs.At(i).Number, line.Text)
		if _, err := fmt.Fprintln(l.Out, draw.Clean(text)); err != nil {
			return err
		}
	}
	return nil
}

// unprinted leaves out the part of a fresh read that overlaps what was followed.
func (l *Logs) unprinted(chunk *timeline.LogChunk) []timeline.LogLine {
	lines := chunk.Lines
	if last, printed := l.last[chunk.Run]; printed && !chunk.Append {
		first := slices.IndexFunc(lines, func(line timeline.LogLine) bool { return line.At.After(last.At) })
		for i, line := range lines {
			if line.At.Equal(last.At) && line.Text == last.Text {
				first = i + 1
			}
		}
		if first < 0 {
			return nil
		}
		lines = lines[first:]
	}
	if l.last == nil {
		l.last = map[string]timeline.LogLine{}
	}
	if len(lines) > 0 {
		l.last[chunk.Run] = lines[len(lines)-1]
	}
	return lines
}
