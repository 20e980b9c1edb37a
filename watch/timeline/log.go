package timeline

import (
	"slices"
	"strings"
	"time"

	"podtimeline/watch/fatal"
)

// Limits on log text. Past them the oldest lines, then the oldest runs' logs, go.
const (
	MaxLineBytes = 8 << 10
	MaxRunBytes  = 256 << 10
	maxLogBytes  = 24 << 20
	// lineOverhead is what a line costs in memory beside its text.
	lineOverhead = 48
)

// Log is the last lines of one run.
type Log struct {
	// Read reports whether the log was obtained; it may still have no lines.
	Read  bool
	Lines []LogLine
	// Cut reports whether there may have been earlier lines.
	Cut bool
	// Lost says why the log, or with Read its end, is missing.
	Lost string

	// Earlier is a line from before Lines that may explain the run's death.
	Earlier        LogLine
	earlierIsFatal bool
	// version rises with each change.
	version int
	// rejoined is the time of the latest line that was read without the one before it.
	rejoined time.Time
}

// HasItsEnd reports whether the log was read as far as it goes.
func (l Log) HasItsEnd() bool { return l.Read && l.Lost == "" }

// MayHaveBeenRotatedAway reports whether a run's log is empty, and it ran for long enough for that to be the kubelet's doing.
func (r *Run) MayHaveBeenRotatedAway() bool {
	const rotationCheck = 10 * time.Second
	return r.Log.HasItsEnd() && len(r.Log.Lines) == 0 && r.Ended && r.To.Sub(r.From) > rotationCheck
}

// HasHole reports whether lines may be missing between two that are held.
func (l Log) HasHole() bool { return len(l.Lines) > 0 && l.Lines[0].At.Before(l.rejoined) }

// with returns the log once it has taken in a chunk. A line that is held gives way
// only to newer ones: after the kubelet rotates a log, a fresh read has few or none.
func (l Log) with(chunk *LogChunk) Log {
	l.version++
	if chunk.Fatal != nil {
		l.Earlier, l.earlierIsFatal = *chunk.Fatal, true
		return l
	}
	if !chunk.ForeignFrom.IsZero() {
		l.Lines = slices.DeleteFunc(slices.Clone(l.Lines), func(line LogLine) bool { return !line.At.Before(chunk.ForeignFrom) })
		l.Read = len(l.Lines) > 0
	}
	if chunk.Lost != "" {
		l.Lost = chunk.Lost
		return l
	}
	parts := [][]LogLine{l.Lines, chunk.Lines}
	if !chunk.Append && len(l.Lines) > 0 && len(chunk.Lines) > 0 {
		var overlap bool
		if parts, overlap = joinReads(l.Lines, chunk.Lines); !overlap {
			l.rejoined = parts[1][0].At
		}
	}
	// Clones share the old slice, so it is never appended to in place.
	all := slices.Concat(parts...)
	l.Lines = slices.Clone(Tail(all, chunk.Keep))
	for _, dropped := range all[:len(all)-len(l.Lines)] {
		if !l.earlierIsFatal && fatal.MayExplain(dropped.Text) {
			l.Earlier = dropped
		}
	}
	l.Read, l.Lost = true, ""
	l.Cut = MayBeCut(l.Lines, chunk.Keep)
	return l
}

// MayBeCut reports whether lines fill the room that Tail gives them, so that there may have been earlier ones.
func MayBeCut(lines []LogLine, keep int) bool {
	return keep > 0 && len(lines) >= keep || Log{Lines: lines}.size() > MaxRunBytes-MaxLineBytes
}

// joinReads returns two reads of one log in order, with each line once.
func joinReads(a, b []LogLine) (parts [][]LogLine, overlap bool) {
	for _, pair := range [][2][]LogLine{{a, b}, {b, a}} {
		earlier, later := pair[0], pair[1]
		i := slices.IndexFunc(earlier, later[0].equal)
		switch {
		case i < 0:
		case len(earlier)-i > len(later):
			return [][]LogLine{earlier}, true
		default:
			return [][]LogLine{earlier[:i], later}, true
		}
	}
	if b[0].At.Before(a[0].At) {
		return [][]LogLine{b, a}, false
	}
	return [][]LogLine{a, b}, false
}

// equal allows for a credential that one of two reads was too early to know.
func (l LogLine) equal(other LogLine) bool {
	return l.At.Equal(other.At) && (l.Text == other.Text || strings.Contains(l.Text, Masked) || strings.Contains(other.Text, Masked))
}

// Tail returns the last lines that fit in keep lines (0 for any number) and MaxRunBytes.
func Tail(lines []LogLine, keep int) []LogLine {
	size, first := 0, len(lines)
	for first > 0 && (keep <= 0 || len(lines)-first < keep) {
		if size += len(lines[first-1].Text) + lineOverhead; size > MaxRunBytes && first < len(lines) {
			break
		}
		first--
	}
	return lines[first:]
}

func (l Log) size() (bytes int) {
	for _, line := range l.Lines {
		bytes += len(line.Text) + lineOverhead
	}
	return bytes
}

// RunWithID returns the index of the run that has a container ID, or -1.
func (c *Container) RunWithID(id string) int {
	i := c.Runs.Len() - 1
	for i >= 0 && c.Runs.At(i).ID != id {
		i--
	}
	return i
}

// RunOf returns the index of the run that a chunk is of, or -1.
func (c *Container) RunOf(chunk *LogChunk) int {
	switch {
	case chunk.Later:
		return -1
	case chunk.Run == "" && !chunk.Started.IsZero():
		return c.find("", chunk.Started, time.Time{})
	}
	return c.RunWithID(chunk.Run)
}

func (t *Timeline) applyLog(chunk *LogChunk) *Pod {
	p := t.byUID[chunk.Pod]
	if p == nil || p.Container(chunk.Container) == nil {
		return nil
	}
	c := p.Container(chunk.Container)
	if chunk.Later {
		c.LaterLog = Tail(chunk.Lines, chunk.Keep)
		p.version++
		return p
	}
	i := c.RunOf(chunk)
	if i < 0 {
		return nil
	}
	t.setLog(p, c, i, c.Runs.At(i).Log.with(chunk))
	p.pickFatal(c, c.Runs.edit(i))
	c.settle(p)
	t.shedLogs()
	return p
}

func (t *Timeline) setLog(p *Pod, c *Container, i int, log Log) {
	r := c.Runs.edit(i)
	grown := log.size() - r.Log.size()
	r.Log = log
	p.version++
	p.logBytes += grown
	t.logBytes += grown
	if grown > 0 {
		c.nextLog = min(c.nextLog, i+c.Runs.Dropped())
	}
}

// shedLogs drops the oldest log of each container in turn until the rest fit.
// A container's latest run goes last.
func (t *Timeline) shedLogs() {
	for spare := 1; t.logBytes > maxLogBytes && spare >= 0; {
		if !t.shedOneEach(spare) {
			spare--
		}
	}
}

// shedOneEach leaves each container its last spare runs, and reports whether it found any others.
func (t *Timeline) shedOneEach(spare int) (found bool) {
	for _, p := range t.Pods {
		for _, c := range p.Containers {
			i := max(c.nextLog-c.Runs.Dropped(), 0)
			if i >= c.Runs.Len()-spare || t.logBytes <= maxLogBytes {
				continue
			}
			if len(c.Runs.At(i).Log.Lines) > 0 {
				t.setLog(p, c, i, Log{Lost: "it was dropped to bound memory", version: c.Runs.At(i).Log.version})
				t.note("The oldest logs were dropped to bound memory.")
			}
			c.nextLog, found = i+c.Runs.Dropped()+1, true
		}
	}
	return found
}
