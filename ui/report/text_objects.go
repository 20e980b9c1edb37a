package report

import (
	"cmp"
	"strings"
	"time"

	"podtimeline/watch/explain"
	"podtimeline/watch/timeline"
)

// objectChange prints how workloads, ConfigMaps and nodes stand, where that is news. It waits
// for the first lists, since half of a workload would give a wrong account.
func (x *Text) objectChange(t *timeline.Timeline, say sayer) {
	if t.Listing() || t.Source.Saved {
		return
	}
	if x.standings == nil {
		x.standings = map[*timeline.Resource]string{}
	}
	tell := func(r *timeline.Resource, name, standing string) {
		if standing != "" && x.standings[r] != standing {
			x.standings[r] = standing
			say("%s  %s", name, standing)
		}
	}
	for _, w := range explain.Of(t).Workloads {
		if t.Source.Workload || !w.RollsOut() {
			tell(w.Resource, w.Title(), w.Standing())
		}
	}
	for r := range t.Resources() {
		name, standing := latestOf(r, t.Start)
		tell(r, name, standing)
	}
}

// latestOf returns a ConfigMap's last write since a time, or the state of a node that has had trouble.
func latestOf(r *timeline.Resource, since time.Time) (name, standing string) {
	if write := r.Writes.Last(); write != nil && write.At.After(since) {
		words := explain.ConfigWrite{ConfigMap: r.Name.Name, Write: *write}.String()
		return "ConfigMap", words + " at " + write.At.Local().Format(time.TimeOnly)
	}
	if state := r.States.Last(); state != nil && (len(state.Troubles) > 0 || r.States.Len() > 1) {
		return "node/" + r.Name.Name, cmp.Or(strings.Join(state.Troubles, ", "), "Ready")
	}
	return "", ""
}

// otherEvent prints a controller's warnings once each, and those of a node that come while it is watched.
func otherEvent(t *timeline.Timeline, o timeline.Observation, say sayer) {
	about := o.Event.InvolvedObject
	isOldNews := about.Kind == "Node" && o.Dated().Before(t.Start)
	isARepeat := o.Type == timeline.Modified && !t.Source.Saved
	if o.Event.Type == "Warning" && about.Kind != "Pod" && !isOldNews && !isARepeat {
		say("%s  ! %s%s: %s", about.Name, o.Event.Reason, earlier(o.Dated(), t.Now), o.Event.Message)
	}
}
