package draw

import (
	"strings"

	"podtimeline/watch/timeline"
)

// StatusRole returns how a STATUS should look.
func StatusRole(status string) Role {
	switch status = strings.TrimPrefix(status, "Init:"); {
	case status == unseenStatus:
		return Muted
	case status == "Running", status == "Completed", status == "Succeeded":
		return Good
	case status == "Pending", status == "ContainerCreating", status == "PodInitializing", status == "Terminating", strings.Contains(status, "/"):
		return Plain
	case strings.HasSuffix(status, "BackOff"), status == "NotReady", status == "SchedulingGated":
		return Warn
	}
	return Bad
}

var bands = [Roles]Role{Good: GoodBand, Warn: WarnBand, Bad: BadBand, Plain: PlainBand}

// statusLane draws the STATUS column through time.
func (s Subject) statusLane(a Axis) Line {
	row := newCells(a.Width)
	for _, p := range s.Lives {
		first, last := a.columns(p)
		indexAt := func(x int) int {
			at := a.moment(p, x)
			if x == last && a.Column(p.End(a.Now)) == x {
				at = p.End(a.Now)
			}
			switch {
			case s.Timeline.InGap(at):
				return -1
			case p.WatchedFromBirth():
				return max(p.StatusAt(at), 0)
			}
			return p.StatusAt(at)
		}
		for x := first; x <= last; {
			from, i := x, indexAt(x)
			// A STATUS too brief for a cell leaves no seam between two stretches of another.
			for x <= last && sameStatus(p, i, indexAt(x)) {
				x++
			}
			if i < 0 {
				row.fill(from, x, hiddenCell)
				row.label(from, x, " unseen ", Muted)
				continue
			}
			status, room := p.Statuses.At(i).Status, x
			band := bands[StatusRole(status)]
			row.fill(from, x, cell{' ', band})
			if x > last && !p.Deleted() { // the latest may run on past now
				room = a.Width
			}
			label := []rune(string(Edge) + shorten(status, room-from-1))
			row.write(from, string(label), StatusRole(status))
			row.write(from, string(label[:min(len(label), x-from)]), band)
		}
	}
	return row.line()
}

func sameStatus(p *timeline.Pod, i, j int) bool {
	return i == j || i >= 0 && j >= 0 && p.Statuses.At(i).Status == p.Statuses.At(j).Status
}

// shorten cuts a STATUS to fit, and drops it where too little would be left to read.
func shorten(status string, width int) string {
	text := []rune(status)
	switch {
	case len(text) <= width:
		return status
	case width < 3:
		return ""
	case strings.HasPrefix(status, "Init:") && width < len("Init:")+3:
		return shorten(strings.TrimPrefix(status, "Init:"), width)
	case width == 3:
		return string(text[:width])
	}
	return string(text[:width-1]) + "…"
}

func (row cells) fill(from, to int, c cell) {
	for x := max(from, 0); x < min(to, len(row)); x++ {
		row[x] = c
	}
}

// Lane is one row of a pod's picture.
type Lane struct {
	// Container is nil for the STATUS lane and the event lane.
	Container *timeline.Container
	Events    bool
}

// Lanes returns a pod's lanes, top to bottom.
func (s Subject) Lanes() []Lane {
	lanes := []Lane{{}}
	for _, c := range s.Pod.Containers {
		lanes = append(lanes, Lane{Container: c})
	}
	return append(lanes, Lane{Events: true})
}

// Title returns the lane's name within width, with the container's kind unless it is an app.
func (l Lane) Title(role Role, width int) Line {
	switch {
	case l.Events:
		return Text(role, "events")
	case l.Container == nil:
		return Text(role, "STATUS")
	}
	kinds := map[timeline.Kind]string{timeline.Init: " init", timeline.Sidecar: " sidecar", timeline.Ephemeral: " debug"}
	kind := kinds[l.Container.Kind]
	return Text(role, Elide(l.Container.Name, width-len(kind))).Add(Muted, kind)
}

// Gutter returns the width of the lanes' names, with a space after.
func Gutter(lanes []Lane, width int) (gutter int) {
	for _, l := range lanes {
		gutter = max(gutter, l.Title(Plain, width/4).Width())
	}
	return gutter + 1
}

// Draw returns one of the subject's lanes.
func (s Subject) Draw(l Lane, a Axis) Line {
	switch {
	case l.Events:
		return s.eventLane(a)
	case l.Container == nil:
		return s.statusLane(a)
	}
	return s.containerLane(a, l.Container.Name)
}
