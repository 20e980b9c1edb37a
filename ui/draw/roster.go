package draw

import (
	"fmt"
	"strconv"
	"time"
)

// Roster lays out many pods, a row each, on one axis.
type Roster struct {
	nameWidth, statusWidth int
	qualified              bool
}

// RosterOf sizes the columns for some pods and a width.
func RosterOf(subjects []Subject, width int) Roster {
	r := Roster{nameWidth: 4, statusWidth: min(len("CrashLoopBackOff"), width/5)}
	for _, s := range subjects {
		r.qualified = r.qualified || s.Pod.Name.Namespace != subjects[0].Pod.Name.Namespace
	}
	for _, s := range subjects {
		r.nameWidth = max(r.nameWidth, len(r.name(s)))
	}
	r.nameWidth = min(r.nameWidth, width/4-2+max(width-100, 0)/10)
	if width >= 120 {
		r.statusWidth = len("Init:CrashLoopBackOff")
	}
	return r
}

func (r Roster) name(s Subject) string {
	if r.qualified {
		return s.Pod.Name.String()
	}
	return s.Pod.Name.Name
}

// Gutter returns the width of the columns before the lanes.
func (r Roster) Gutter() int { return r.columns(nil, nil, "", "", Plain).Width() }

func (r Roster) columns(name, status Line, ready, restarts string, role Role) Line {
	return name.Fit(r.nameWidth+3).Join(status.Fit(r.statusWidth)).Join(Text(role, ready).Right(4)).Join(Text(role, restarts).Right(4)).Add(Plain, " ")
}

// Heading returns the ruler, with the columns' names before it.
func (r Roster) Heading(a Axis) []Line {
	ruler := a.Ruler(time.Time{}, nil)
	return []Line{
		Blank(r.Gutter()).Join(ruler[0]),
		r.columns(Text(Muted, "  POD"), Text(Muted, "STATUS"), "RDY", "RST", Muted).Join(ruler[1]),
	}
}

// Row returns a pod's columns and the lane of its main container.
func (r Roster) Row(s Subject, a Axis, role Role) Line {
	if s.Pod.Deleted() && role == Plain {
		role = Muted
	}
	flag := Blank(2)
	if s.rank() == 0 {
		flag = Text(Alarm, "! ")
	}
	row := r.columns(flag.Add(role, Elide(r.name(s), r.nameWidth)), s.Status(), s.Pod.Columns.Ready(), strconv.Itoa(s.Pod.Columns.Restarts), Plain)
	if s.Main == nil {
		return row
	}
	return row.Join(s.containerLane(a, s.Main.Name))
}

// Tally sums up many pods in a line.
func Tally(subjects []Subject) Line {
	var pods, ready, troubled, restarts int
	for _, s := range subjects {
		if s.Pod.Deleted() {
			continue
		}
		pods, restarts = pods+1, restarts+s.Pod.Columns.Restarts
		if s.Pod.Ready() {
			ready++
		}
		if len(s.Findings) > 0 {
			troubled++
		}
	}
	figure := func(name string, role Role, n int) Line {
		return Figure{name, Text(role, fmt.Sprint(n))}.Line().Add(Plain, "  ")
	}
	role := Strong
	if troubled > 0 {
		role = Alarm
	}
	return figure("PODS", Strong, pods).Join(figure("READY", Strong, ready)).Join(figure("TROUBLED", role, troubled)).
		Join(figure("RESTARTS", Strong, restarts)).Join(figure("DELETED", Strong, len(subjects)-pods))
}
