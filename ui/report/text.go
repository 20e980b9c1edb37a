package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"podtimeline/scenarios"
	"podtimeline/ui/draw"
	"podtimeline/watch/timeline"
)

// Text prints a line per change as it happens, and the summary at the end.
type Text struct {
	Out   io.Writer
	Width int
	ASCII bool

	pods map[*timeline.Pod]*printed
	down bool
	err  error
}

// printed is how much has been said of a pod.
type printed struct {
	columns     timeline.Columns
	step, marks int
	// started and ended count each container's runs, with those dropped.
	started, ended map[string]int
}

// Change prints what an observation, already applied to t, changed. p is the pod it concerns.
func (x *Text) Change(t *timeline.Timeline, guides scenarios.Guides, o timeline.Observation, p *timeline.Pod) error {
	say := func(format string, args ...any) {
		line := draw.Text(draw.Plain, t.Now.Local().Format(time.TimeOnly)+"  ")
		if p != nil {
			line = line.Add(draw.Plain, p.Name.Name+"  ")
		}
		x.print(line.Addf(draw.Plain, format, args...))
	}
	switch {
	case o.Type == timeline.Lost && !x.down:
		x.down = true
		say("watch lost: %s", o.Text)
	case o.Type == timeline.Resumed && x.down:
		x.down = false
		say("watch back")
	case o.Type == timeline.Noted:
		say("%s", o.Text)
	case o.Type == timeline.Withdrawn:
		say("no longer so: %s", o.Text)
	case p == nil:
	case o.Event != nil && x.pods[p] != nil:
		// After a gap every event comes again; only a new occurrence adds a mark.
		if marks := p.Marks.Len() + p.Marks.Dropped(); marks > x.pods[p].marks {
			if x.pods[p].marks = marks; o.Event.Type == "Warning" {
				say("! %s%s: %s", o.Event.Reason, earlier(o.Dated(), t.Now), strings.TrimSpace(o.Event.Message))
			}
		}
	case o.Pod != nil:
		x.podChange(p, t.Now, say)
		if p.Left {
			say("no longer matches")
		} else if o.Type == timeline.Deleted {
			say("deleted")
		}
	}
	if p == nil || guides[p.Name] == nil || x.pods[p] == nil {
		return x.err
	}
	progress, said := guides[p.Name], x.pods[p]
	if step := progress.Step(t.Now); step > said.step {
		said.step = step
		if !progress.StepAt[step].Before(p.Seen) {
			say("▸ %s", progress.Scenario.Steps[step].Say)
		}
	}
	return x.err
}

func (x *Text) podChange(p *timeline.Pod, now time.Time, say func(string, ...any)) {
	if x.pods == nil {
		x.pods = map[*timeline.Pod]*printed{}
	}
	said := cmp.Or(x.pods[p], &printed{step: -1, started: map[string]int{}, ended: map[string]int{}})
	x.pods[p] = said
	for _, c := range p.Containers {
		dropped := c.Runs.Dropped()
		for i, r := range c.Runs.From(said.ended[c.Name] - dropped) {
			if dropped+i >= said.started[c.Name] && !r.NeverStarted() {
				say("%s run %d started%s%s", c.Name, r.Number, earlier(r.Started, now), lead(c, i))
			}
			if said.started[c.Name] = dropped + i + 1; !r.Ended {
				continue
			}
			said.ended[c.Name] = dropped + i + 1
			if ran, ok := r.Ran(time.Time{}); ok {
				say("%s run %d ended%s after %s: %s", c.Name, r.Number, earlier(r.Finished, now), timeline.Brief(ran), r.Ending())
			} else {
				say("%s run %d ended%s: %s", c.Name, r.Number, earlier(r.Finished, now), r.Ending())
			}
		}
	}
	if said.columns != p.Columns {
		said.columns = p.Columns
		say("STATUS %s  READY %s  RESTARTS %d", p.Columns.Status, p.Columns.Ready(), p.Columns.Restarts)
	}
	if p.Deleted() && !p.Left {
		delete(x.pods, p)
	}
}

// earlier dates something that is learnt well after it happened.
func earlier(at, now time.Time) string {
	if at.IsZero() || now.Sub(at) < 5*time.Second {
		return ""
	}
	return " " + timeline.Brief(now.Sub(at)) + " ago"
}

// lead says what came before run i.
func lead(c *timeline.Container, i int) string {
	if wait, ok := c.WaitBefore(i); ok {
		return " after a wait of " + timeline.Brief(wait)
	}
	if skipped := c.Runs.At(i).Skipped; skipped > 0 {
		return " after " + timeline.Plural(skipped, "unseen run")
	}
	return ""
}

// Summary prints the figures, the findings, the drawn timeline and the ledger.
func (x *Text) Summary(t *timeline.Timeline, guides scenarios.Guides) error {
	x.print(nil)
	for _, line := range sheet(t, guides, x.Width) {
		x.print(line)
	}
	return x.err
}

func (x *Text) print(line draw.Line) {
	text := strings.TrimRight(line.String(), " ")
	if x.ASCII {
		text = draw.ASCII(text)
	}
	if x.err == nil {
		_, x.err = fmt.Fprintln(x.Out, text)
	}
}
