package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"podtimeline/watch/diagnose"
	"podtimeline/watch/timeline"
)

// Figure is a result that others have published for a scenario, and how to take the same one from a timeline.
type Figure struct {
	Say       string  `json:"say"`
	Published string  `json:"published"`
	Measure   Measure `json:"measure"`
	// Of is the container, STATUS, event reason or log line that the measure asks about.
	Of string `json:"of"`
}

// Measure names one of podMeasures or containerMeasures.
type Measure string

// notYet stands for a figure that the timeline does not have.
const notYet = "none yet"

// Measured returns the figure as it is for a pod, in the form of the published one.
func (f Figure) Measured(t *timeline.Timeline, p *timeline.Pod) string {
	if of, isOfPod := podMeasures[f.Measure]; isOfPod {
		return cmp.Or(of(t, p, f.Of), notYet)
	}
	of, c := containerMeasures[f.Measure], p.Container(f.Of)
	if of == nil || c == nil {
		return "unknown"
	}
	return cmp.Or(of(p, c), notYet)
}

var podMeasures = map[Measure]func(t *timeline.Timeline, p *timeline.Pod, of string) string{
	"phase":       func(_ *timeline.Timeline, p *timeline.Pod, _ string) string { return string(p.Object.Status.Phase) },
	"ready":       func(_ *timeline.Timeline, p *timeline.Pod, _ string) string { return p.Columns.Ready() },
	"status":      func(_ *timeline.Timeline, p *timeline.Pod, _ string) string { return p.Columns.Status },
	"usualStatus": usualStatus,
	"statusAt":    statusAt,
	"scheduled":   scheduled,
	"eventCount":  eventCount,
	"starts":      firstStarts,
	"logLines":    logLines,
}

var containerMeasures = map[Measure]func(p *timeline.Pod, c *timeline.Container) string{
	"restarts": func(_ *timeline.Pod, c *timeline.Container) string { return strconv.Itoa(c.Restarts) },
	"runs": func(_ *timeline.Pod, c *timeline.Container) string {
		return strconv.Itoa(c.Runs.Len() + c.UnseenRuns())
	},
	"waits":     waits,
	"lastStart": lastStart,
	"exitCode":  exitCode,
}

func usualStatus(t *timeline.Timeline, p *timeline.Pod, _ string) string {
	shares := t.Shares(p)
	if len(shares) == 0 {
		return ""
	}
	return fmt.Sprintf("%s (%.0f%%)", shares[0].Status, 100*shares[0].Fraction)
}

// statusAt counts from when the watch first saw the pod, since its creation is dated only to the second.
func statusAt(_ *timeline.Timeline, p *timeline.Pod, status string) string {
	for _, change := range p.Statuses.From(0) {
		if change.Status == status && !change.Unseen {
			return fmt.Sprintf("%.1fs", change.At.Sub(p.Seen).Seconds())
		}
	}
	return "not seen"
}

func scheduled(t *timeline.Timeline, p *timeline.Pod, _ string) string {
	if p.Object.Spec.NodeName != "" {
		return "yes"
	}
	if hasFinding(diagnose.Of(t, p).Findings, "unschedulable") {
		return "Unschedulable"
	}
	return "not yet"
}

func eventCount(_ *timeline.Timeline, p *timeline.Pod, reason string) string {
	count := 0
	for _, e := range p.Events {
		if e.Reason == reason {
			count += e.Count
		}
	}
	return strconv.Itoa(count)
}

// firstStarts lists when each container first started, counted from the earliest. It has tenths only if every start earns them.
func firstStarts(_ *timeline.Timeline, p *timeline.Pod, _ string) string {
	var precise, rough []time.Time
	for _, c := range p.Containers {
		if r := c.Runs.At(0); r != nil {
			precise, rough = append(precise, r.PreciseStart), append(rough, r.Started)
		}
	}
	starts, decimals := precise, 1
	if slices.ContainsFunc(precise, time.Time.IsZero) {
		starts, decimals = rough, 0
	}
	var offsets []time.Duration
	for _, start := range starts {
		offsets = append(offsets, start.Sub(starts[0]))
	}
	return inSeconds(offsets, decimals)
}

// logLines counts a line in the latest run of the pod's last container.
func logLines(_ *timeline.Timeline, p *timeline.Pod, text string) string {
	r := p.Containers[len(p.Containers)-1].Runs.Last()
	if r == nil || !r.Log.Read {
		return ""
	}
	return strconv.Itoa(printed(r, text))
}

func waits(_ *timeline.Pod, c *timeline.Container) string {
	var all []time.Duration
	for i := 1; i < c.Runs.Len(); i++ {
		wait, known := c.WaitBefore(i)
		if !known {
			return "unknown"
		}
		all = append(all, wait)
	}
	return inSeconds(all, 0)
}

func lastStart(_ *timeline.Pod, c *timeline.Container) string {
	first, last := c.Runs.At(0), c.Runs.Last()
	if first == nil || first.Started.IsZero() || last.Started.IsZero() {
		return ""
	}
	return inSeconds([]time.Duration{last.Started.Sub(first.Started)}, 0)
}

func exitCode(_ *timeline.Pod, c *timeline.Container) string {
	if r := c.LastEnded(); r != nil && r.Exited {
		return strconv.Itoa(int(r.ExitCode))
	}
	return ""
}

func inSeconds(lengths []time.Duration, decimals int) string {
	if len(lengths) == 0 {
		return ""
	}
	var numbers []string
	for _, length := range lengths {
		numbers = append(numbers, strconv.FormatFloat(length.Seconds(), 'f', decimals, 64))
	}
	return strings.Join(numbers, ", ") + "s"
}
