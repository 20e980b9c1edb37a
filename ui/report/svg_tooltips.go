package report

import (
	"cmp"
	"fmt"
	"html"
	"strings"
	"time"

	"podtimeline/ui/draw"
	"podtimeline/ui/view"
	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

// mostTooltips is for one life of a container: about one for each pixel of its lane.
const mostTooltips = svgColumns * cellWidth

// tooltips lays a clear box with a title over each run in a container's row.
func (c *canvas) tooltips(podOf podOfRow, row draw.Row, a axisBox) {
	const reach = cellWidth / 2 // takes in the mark at the run's end
	pod, shift := podOf(row)
	a.From = a.From.Add(-shift)
	for _, life := range pod.Lives {
		container := life.Container(row.Track.Title().Name)
		if container == nil {
			continue
		}
		known := life.End(pod.Timeline.Known())
		for i, r := range container.Runs.From(container.Runs.Len() - mostTooltips) {
			end := r.End(known)
			if end.Before(a.From) {
				continue
			}
			fmt.Fprintf(&c.body, `<rect x="%.1f" y="%.1f" width="%.1f" height="%d" opacity="0"><title>%s</title></rect>`+"\n",
				a.x(r.From), c.y, max(a.x(end)-a.x(r.From), 0)+reach, row.Height*cellHeight, tooltip(container, i, known, pod.Clock()))
		}
	}
}

// tooltip is escaped for XML.
func tooltip(c *timeline.Container, i int, known time.Time, clock view.Clock) string {
	r := c.Runs.At(i)
	lines := []string{fmt.Sprintf("%s, run %d", c.Name, r.Number)}
	if !r.Started.IsZero() && !r.NeverStarted() {
		lines = append(lines, "Started "+fullTime(r.Started, clock))
	}
	if ran, timed := r.Ran(known); timed {
		lines = append(lines, "Ran for "+cmp.Or(c.Length(i).Tenths(), human.Duration(ran)))
	}
	if r.Ended {
		lines = append(lines, "Ended: "+r.Ending())
	} else {
		lines = append(lines, "Running when last seen")
	}
	if r.Fatal.Text != "" {
		lines = append(lines, fatalMessage(r.Fatal.Text))
	}
	for i, line := range lines {
		lines[i] = html.EscapeString(draw.Clean(line))
	}
	return strings.Join(lines, "\n")
}

// fullTime has the date and the zone or, for a time that only ages gave, the offset on the axis.
func fullTime(at time.Time, clock view.Clock) string {
	if timeline.IsUndated(at) {
		return clock.Tell(at)
	}
	return at.Local().Format(time.DateTime + " MST")
}
