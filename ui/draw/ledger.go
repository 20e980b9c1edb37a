package draw

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"podtimeline/watch/timeline"
)

// Ledger lists a container's runs, each with the wait that followed it. For a
// container that has never run it lists the failed pulls.
type Ledger struct {
	subject Subject
	parts   []ledgerPart
}

// ledgerPart is one life. Its heading is a row when it is not empty.
type ledgerPart struct {
	pod     *timeline.Pod
	c       *timeline.Container
	heading string
}

type ledgerRow struct {
	number, started, ran, waited, backOff string
	ending                                Line
	wait, due                             time.Duration // the bar, and what is left of it
	short                                 bool          // the wait ended before the back-off did
	heading                               string
}

// LedgerOf returns the ledger of a container through every life.
func (s Subject) LedgerOf(name string) Ledger {
	l := Ledger{subject: s}
	for i, p := range s.Lives {
		part := ledgerPart{pod: p, c: p.Container(name)}
		if part.c == nil {
			continue
		}
		var notes []string
		if i > 0 {
			notes = append(notes, "created again at "+s.Clock().Tell(p.Created))
		}
		if first := part.c.Runs.At(0); first != nil && first.Number > 0 {
			notes = append(notes, timeline.Plural(first.Number, "earlier run")+" unseen")
		}
		part.heading = strings.Join(notes, ", ")
		l.parts = append(l.parts, part)
	}
	return l
}

func (p ledgerPart) head() int { return min(len(p.heading), 1) }

func (p ledgerPart) len() int {
	if p.c.Runs.Len() == 0 {
		return p.head() + p.c.Pulls.Len()
	}
	return p.head() + p.c.Runs.Len()
}

// Len returns the number of rows.
func (l Ledger) Len() (rows int) {
	for _, part := range l.parts {
		rows += part.len()
	}
	return rows
}

// Row returns the row of a run, or -1.
func (l Ledger) Row(p *timeline.Pod, run int) int {
	row := 0
	for _, part := range l.parts {
		if part.pod == p && run >= 0 && run < part.c.Runs.Len() {
			return row + part.head() + run
		}
		row += part.len()
	}
	return -1
}

func (l Ledger) row(n int) ledgerRow {
	for _, part := range l.parts {
		switch {
		case n >= part.len():
			n -= part.len()
		case n < part.head():
			return ledgerRow{heading: part.heading}
		case part.c.Runs.Len() == 0:
			return l.pullRow(part, n-part.head())
		default:
			return l.runRow(part, n-part.head())
		}
	}
	return ledgerRow{}
}

func (l Ledger) runRow(part ledgerPart, i int) ledgerRow {
	c, clock := part.c, l.subject.Clock()
	r, next := c.Runs.At(i), c.Runs.At(i+1)
	mark := markOf(r)
	row := ledgerRow{number: strconv.Itoa(r.Number), started: clock.Tell(r.Started), ran: "?"}
	row.ending = Text(mark.role, string(mark.glyph)+" ").Add(Plain, r.Ending())
	if ran, ok := r.Ran(part.pod.End(l.subject.Timeline.Known())); ok {
		row.ran = timeline.Brief(ran)
	}
	if r.NeverStarted() {
		row.started, row.ran = clock.Tell(r.Finished), "-"
	}
	wait, measured := c.WaitBefore(i + 1)
	switch {
	case measured:
		row.wait, row.waited, row.backOff = wait, timeline.Brief(wait), backOffWords(r.BackOff)
		row.short = wait < r.BackOff.Wait-2*time.Second
	case next != nil && next.Skipped > 0:
		row.waited = fmt.Sprintf("%d unseen", next.Skipped)
	case next != nil:
		row.waited = "?"
	default:
		l.pending(&row, part)
	}
	return row
}

func (l Ledger) pullRow(part ledgerPart, i int) ledgerRow {
	pull, next := part.c.Pulls.At(i), part.c.Pulls.At(i+1)
	row := ledgerRow{number: "-", started: l.subject.Clock().Tell(pull.At), ran: "-"}
	number := strconv.Itoa(pull.Number)
	if pull.AtLeast {
		number += "+"
	}
	if pull.Approximate {
		row.started = "~" + row.started
	}
	row.ending = Text(Alarm, string(failed)+" ").Addf(Plain, "pull %s failed", number)
	switch {
	case next == nil:
		l.pending(&row, part)
	case waitBetweenPulls(pull, next) != "":
		row.wait = next.At.Sub(pull.At)
		row.waited, row.backOff = waitBetweenPulls(pull, next), backOffWords(pull.BackOff())
	case next.Number > pull.Number+1:
		row.waited = fmt.Sprintf("%d unseen", next.Number-pull.Number-1)
	default:
		row.waited = "?"
	}
	return row
}

// waitBetweenPulls is empty unless one pull is known to have followed the other.
func waitBetweenPulls(pull, next *timeline.Pull) string {
	wait := timeline.Brief(next.At.Sub(pull.At))
	switch {
	case next.Number != pull.Number+1, next.AtLeast && !pull.AtLeast:
		return ""
	case pull.Approximate || next.Approximate:
		return "~" + wait
	}
	return wait
}

// pending fills in the wait that is going on, if there is one.
func (l Ledger) pending(row *ledgerRow, part ledgerPart) {
	f, ok := part.pod.Forecast(part.c)
	if !ok {
		return
	}
	row.wait, row.backOff = max(l.subject.Timeline.Now.Sub(f.Since), 0), backOffWords(f.BackOff)
	row.waited, row.due = timeline.Brief(row.wait)+"…", max(f.BackOff.Wait-row.wait, 0)
	if l.subject.Timeline.Down() != nil || pullsUnseen(f) {
		row.wait, row.due, row.waited = 0, 0, "?"
	}
}

// pullsUnseen reports whether there may have been pulls since the one that a forecast counts from.
func pullsUnseen(f timeline.Forecast) bool { return f.Pull && f.BackOff.Basis == timeline.NoBasis }

func backOffWords(b timeline.BackOff) string {
	switch {
	case b.Basis == timeline.NoBasis:
		return "?"
	case b.Wait == 0:
		return "none"
	case b.Basis == timeline.Inferred:
		return "~" + timeline.Brief(b.Wait)
	}
	return timeline.Brief(b.Wait)
}

// Lines returns the heading and count rows from first on, with one of them picked.
func (l Ledger) Lines(first, count, picked, width int) []Line {
	var rows []ledgerRow
	numberWidth, startWidth, endWidth, longest := 3, 7, 16, 20*time.Second
	for n := max(first, 0); n < min(first+count, l.Len()); n++ {
		row := l.row(n)
		rows = append(rows, row)
		numberWidth, startWidth = max(numberWidth, len(row.number)), max(startWidth, len(row.started))
		endWidth, longest = min(max(endWidth, row.ending.Width()), 26, max(width-46, 8)), max(longest, row.wait+row.due)
	}
	columns := func(role Role, row ledgerRow) Line {
		return Text(role, row.number).Right(numberWidth).Add(Plain, "  ").Join(Text(role, row.started).Fit(startWidth)).
			Join(Text(role, row.ran).Right(7)).Add(Plain, "  ").Join(row.ending.Fit(endWidth)).
			Join(Text(role, row.waited).Right(12)).Join(Text(Muted, row.backOff).Right(10)).Add(Plain, "  ")
	}
	lines := []Line{Blank(1).Join(columns(Muted, ledgerRow{
		number: "RUN", started: "STARTED", ran: "RAN", ending: Text(Muted, "ENDED"), waited: "THEN WAITED", backOff: "BACK-OFF",
	})).Cut(width)}
	barWidth := min(width-lines[0].Width(), 60)
	for i, row := range rows {
		line, role := Blank(1), Plain
		if max(first, 0)+i == picked {
			line, role = Text(Accent, "▸"), Strong
		}
		if row.heading != "" {
			lines = append(lines, Blank(numberWidth+3).Add(Muted, row.heading).Cut(width))
			continue
		}
		done := bar(row.wait, longest, barWidth)
		line = line.Join(columns(role, row)).Add(Warn, strings.Repeat(string(BackOff), done)).
			Add(Muted, strings.Repeat(string(expected), bar(row.wait+row.due, longest, barWidth)-done))
		if row.short {
			line = line.Add(Muted, " cut short")
		}
		lines = append(lines, line.Cut(width))
	}
	return lines
}

// bar returns the cells that part of a whole takes.
func bar(part, whole time.Duration, width int) int {
	if whole <= 0 || width <= 0 {
		return 0
	}
	return min(max(int(float64(part)/float64(whole)*float64(width)+0.5), 0), width)
}
