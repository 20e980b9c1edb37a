package saved

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"podtimeline/watch/kinds"
	"podtimeline/watch/saved/internal/table"
	"podtimeline/watch/timeline"
)

// anchor is when some ages were printed: no earlier than at, and less than within later.
type anchor struct {
	at     time.Time
	within time.Duration
}

// unanchored is how far a text is taken to be from the last time in it, if no age says. That is the longest back-off.
const unanchored = 5 * time.Minute

// sharpen takes in that something which happened at a time had an age.
func (a *anchor) sharpen(happened time.Time, age table.Age) {
	const placeholderYear = 1970
	if happened.Year() <= placeholderYear || !age.Known() {
		return
	}
	if a.at.IsZero() || age.Unit < a.within {
		a.at, a.within = happened.Add(age.Least).UTC(), age.Unit
	}
}

// anchorFor pairs the times of a pod with the events that came with them.
func anchorFor(pod *corev1.Pod, events []table.Event) (a anchor) {
	statuses := timeline.Statuses(pod)
	for _, e := range slices.Backward(events) {
		i := slices.IndexFunc(statuses, func(s corev1.ContainerStatus) bool { return s.Name == containerOf(pod, e) })
		switch {
		case e.Reason == "Scheduled" && pod.Status.StartTime != nil:
			a.sharpen(pod.Status.StartTime.Time, e.Last)
		// With a lower count, the event of the last start was dropped.
		case e.Reason == "Started" && i >= 0 && max(e.Count, 1) == int(statuses[i].RestartCount)+1:
			a.sharpen(lastRunOf(statuses[i]).From, e.Last)
		}
	}
	return a
}

// lastRunOf has no To while the run goes on.
func lastRunOf(s corev1.ContainerStatus) timeline.Span {
	if s.State.Running != nil {
		return timeline.Span{From: s.State.Running.StartedAt.Time}
	}
	if ended := cmp.Or(s.State.Terminated, s.LastTerminationState.Terminated); ended != nil {
		return timeline.Span{From: ended.StartedAt.Time, To: ended.FinishedAt.Time}
	}
	return timeline.Span{}
}

// setTime dates the moment by the latest time that is written in it, or that an age implies.
func (m *moment) setTime() {
	now := m.date()
	for about, events := range m.aged {
		var a anchor
		switch pod, other := m.podAt(about), m.others[about]; {
		case pod != nil:
			if a = anchorFor(pod, events); a.at.IsZero() {
				now = later(now, sinceStart(pod, events))
				continue
			}
			a.at = later(a.at, dateOf(pod))
		case other != nil && isFirstScaling(other, events[0]):
			a.sharpen(other.GetCreationTimestamp().Time, events[0].First)
		case other != nil:
			now = later(now, sinceCreation(other, events))
		}
		if !a.at.IsZero() {
			m.anchors[about], now = a, later(now, a.at)
		}
	}
	m.now = cmp.Or(later(m.now, now), timeline.NoDate)
}

// sinceCreation uses that a workload has no event from before it was created.
func sinceCreation(o kinds.Object, events []table.Event) (least time.Time) {
	for _, e := range events {
		if created := o.GetCreationTimestamp(); !created.IsZero() && kinds.TemplateOf(o) != nil {
			least = later(least, created.Add(e.First.Least).UTC())
		}
	}
	return least
}

func isFirstScaling(deployment kinds.Object, e table.Event) bool {
	isFirstRevision := deployment.GetAnnotations()["deployment.kubernetes.io/revision"] == "1"
	return isFirstRevision && strings.HasPrefix(e.Message, "Scaled up") &&
		!strings.Contains(strings.Replace(e.Message, "from 0", "", 1), "from")
}

// sinceStart uses that the kubelet has no event of a pod from before it took the pod on.
func sinceStart(pod *corev1.Pod, events []table.Event) (least time.Time) {
	for _, e := range events {
		if pod.Status.StartTime != nil && containerOf(pod, e) != "" {
			least = later(least, pod.Status.StartTime.Add(e.First.Least).UTC())
		}
	}
	return least
}

func (m *moment) podAt(r ref) *corev1.Pod {
	if r.kind != "Pod" {
		return nil
	}
	return m.linker.pods[types.NamespacedName{Namespace: r.namespace, Name: r.name}]
}

// anchorOf falls back on the moment's time, which other objects' ages may have fixed.
func (m *moment) anchorOf(r ref) anchor {
	if a, isOwn := m.anchors[r]; isOwn {
		return a
	}
	if len(m.anchors) > 0 || timeline.IsUndated(m.now) {
		return anchor{m.now, time.Second}
	}
	return anchor{m.now, unanchored}
}

// addAgedEvents leaves out the rows that say what another row does, or an event with exact times.
func (m *moment) addAgedEvents() {
	type saying struct {
		about           ref
		reason, message string
	}
	if len(m.aged) == 0 {
		return
	}
	exact := map[saying]bool{}
	for _, o := range m.objects {
		if e := o.Event; e != nil {
			about := ref{e.InvolvedObject.Kind, e.InvolvedObject.Namespace, e.InvolvedObject.Name}
			exact[saying{about, e.Reason, strings.TrimSpace(e.Message)}] = true
		}
	}
	for _, about := range slices.SortedFunc(maps.Keys(m.aged), compareRefs) {
		for _, row := range distinct(m.aged[about]) {
			if !exact[saying{about, row.Reason, row.Message}] {
				m.out = append(m.out, m.eventOf(about, row))
			}
		}
	}
}

// distinct returns rows from the oldest on. One of unknown age is taken for the oldest, so that it never passes for news.
func distinct(rows []table.Event) (kept []table.Event) {
	if len(rows) == 0 {
		return nil
	}
	oldest := slices.MaxFunc(rows, func(a, b table.Event) int { return cmp.Compare(a.First.Least, b.First.Least) }).First
	type saying struct{ path, reason, message string }
	index := map[saying]int{}
	for _, row := range rows {
		if !row.Last.Known() {
			row.First, row.Last = oldest, table.Age{Least: oldest.Least, Unit: max(oldest.Least, time.Second)}
		}
		key := saying{row.About.FieldPath, row.Reason, row.Message}
		switch i, isARepeat := index[key]; {
		case !isARepeat:
			index[key], kept = len(kept), append(kept, row)
		case isNewer(row, kept[i]), !isNewer(kept[i], row) && row.Count > kept[i].Count:
			kept[i] = row
		}
	}
	slices.SortStableFunc(kept, func(a, b table.Event) int { return cmp.Compare(b.Last.Least, a.Last.Least) })
	return kept
}

// isNewer allows for two tables having been printed some seconds apart.
func isNewer(a, b table.Event) bool {
	const apart = 3 * time.Second
	return a.Last.Least+a.Last.Unit+apart < b.Last.Least
}

func (m *moment) eventOf(about ref, row table.Event) timeline.Observation {
	a := m.anchorOf(about)
	within := max(a.within, row.Last.Unit) + time.Second
	first, last := a.at.Add(-max(row.First.Least, row.Last.Least)), a.at.Add(-row.Last.Least)
	subject := corev1.ObjectReference{Kind: about.kind, Namespace: about.namespace, Name: about.name, FieldPath: row.About.FieldPath}
	if pod := cmp.Or(m.podAt(about), m.sketches[about]); pod != nil && containerOf(pod, row) != "" {
		container := containerOf(pod, row)
		subject.FieldPath = "spec.containers{" + container + "}"
		if row.Reason == "Killing" {
			last = timeOfKill(pod, container, last, within)
		}
	}
	if row.Count < 2 || first.After(last) {
		first = last
	}
	m.serial++
	event := &corev1.Event{
		// The fold orders the events of one second by name.
		ObjectMeta:     metav1.ObjectMeta{Namespace: about.namespace, Name: fmt.Sprintf("row.%09d", m.serial)},
		InvolvedObject: subject, Type: row.Type, Reason: row.Reason, Message: row.Message, Count: int32(row.Count),
		FirstTimestamp: metav1.NewTime(first), LastTimestamp: metav1.NewTime(last),
	}
	return timeline.Observation{Type: timeline.Modified, Event: event, Rebuilt: timeline.Rebuilt{From: timeline.FromTable, Within: within}}
}

// timeOfKill moves a kill into the latest run that it can have ended, since the fold gives a kill to the run that it falls in.
func timeOfKill(pod *corev1.Pod, container string, at time.Time, within time.Duration) time.Time {
	const sigkill, sigterm = 137, 143
	for _, s := range timeline.Statuses(pod) {
		for _, run := range []*corev1.ContainerStateTerminated{s.State.Terminated, s.LastTerminationState.Terminated} {
			if s.Name != container || run == nil {
				continue
			}
			from, to := run.StartedAt.Add(time.Second), run.FinishedAt.Time
			canFallInIt := !at.Add(within).Before(from) && !at.Add(-within).After(to)
			looksKilled := run.ExitCode == 0 || run.ExitCode == sigkill || run.ExitCode == sigterm
			if canFallInIt && (looksKilled || within < 2*time.Minute) {
				return slices.MinFunc([]time.Time{later(at, from), to}, time.Time.Compare)
			}
		}
	}
	return at
}
