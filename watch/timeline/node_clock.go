package timeline

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
)

// A kubelet dates statuses and events by its node's clock. How long they seem to take to
// arrive shows how far that is off, and the fold moves them to the cluster's.

// These are the smallest offsets that are told from rounding, and from a delay.
const leastAhead, leastBehind = 5 * time.Second, 15 * time.Second

// nodeClock is what has been learnt of one.
type nodeClock struct {
	// ahead is negative for a clock that is behind. It is 0 until isKnown.
	ahead   time.Duration
	isKnown bool
	// arrivals are the latest, in a ring.
	arrivals [8]arrival
	count    int
}

// arrival is something that a node dated, and that was watched as it came.
type arrival struct {
	dated time.Time
	lag   time.Duration
}

// estimate goes by the least lag, since anything can be held up. Nothing comes before it happens, so one
// arrival shows a clock that is ahead. One that is behind must show the same lag at two different times.
func (c *nodeClock) estimate() (ahead time.Duration, isKnown bool) {
	arrivals := c.arrivals[:min(c.count, len(c.arrivals))]
	least := slices.MinFunc(arrivals, func(a, b arrival) int { return cmp.Compare(a.lag, b.lag) })
	if least.lag > -leastAhead && least.lag < leastBehind {
		return 0, true
	}
	confirms := func(a arrival) bool {
		return a.lag-least.lag <= Rounding && a.dated.Sub(least.dated).Abs() >= leastAhead
	}
	// A time in whole seconds is cut, which adds up to a second to its lag.
	return -time.Duration(math.Floor(least.lag.Seconds())) * time.Second, least.lag < 0 || slices.ContainsFunc(arrivals, confirms)
}

// noteArrival takes something that a node has just dated.
func (t *Timeline) noteArrival(node string, dated time.Time) {
	if t.clocks == nil {
		t.clocks = map[string]nodeClock{}
	}
	c := t.clocks[node]
	c.arrivals[c.count%len(c.arrivals)], c.count = arrival{dated, t.Now.Sub(dated)}, c.count+1
	ahead, isKnown := c.estimate()
	if c.isKnown { // a lag that grows later is a backlog, unless it only takes a clock that was ahead back to the right time
		ahead = max(ahead, min(c.ahead, 0))
	}
	before := c
	if isKnown && (!c.isKnown || (ahead-c.ahead).Abs() >= leastAhead) {
		c.ahead, c.isKnown = ahead, true
	}
	if t.clocks[node] = c; c.ahead == before.ahead {
		return
	}
	if wasAlwaysSo := !before.isKnown || before.ahead < 0; wasAlwaysSo {
		t.movePodsOn(node, before.ahead-c.ahead)
	}
	t.noteOffsets()
}

// noteOffsets has one note for all the nodes.
func (t *Timeline) noteOffsets() {
	const mostNamed = 3
	var offsets []string
	for _, node := range slices.Sorted(maps.Keys(t.clocks)) {
		if ahead := t.clocks[node].ahead; ahead > 0 {
			offsets = append(offsets, node+" is "+human.Duration(ahead)+" ahead")
		} else if ahead < 0 {
			offsets = append(offsets, node+" is "+human.Duration(-ahead)+" behind")
		}
	}
	if t.withdrawNote(t.offsetsNote); len(offsets) > 0 {
		t.offsetsNote = "A node's clock is off: " + human.List(offsets, mostNamed) + ". Its times are corrected, except in logs."
		t.note(t.offsetsNote)
	}
}

// onClusterClock returns an observed pod with its kubelet's times corrected.
func (t *Timeline) onClusterClock(p *Pod, object *corev1.Pod, seen sighting) *corev1.Pod {
	node := object.Spec.NodeName
	dated := lastStateChange(object)
	// A start is reported only once the hooks and the other containers' pulls are done, so it can show only a clock that is ahead.
	isTimely := dated.After(t.Now) || hasFinishAt(object, dated)
	if isNews := dated.After(p.lastStateChange); isNews && isTimely && !seen.late() && !t.Lacks(evidence.Timing) && node != "" {
		t.noteArrival(node, dated)
	}
	p.lastStateChange = latest(p.lastStateChange, dated)
	return movedPod(object, -t.clocks[node].ahead)
}

// lastStateChange returns the latest start or finish in a status.
func lastStateChange(pod *corev1.Pod) (last time.Time) {
	for _, at := range stateTimes(pod) {
		last = latest(last, Known(*at))
	}
	return last
}

func hasFinishAt(pod *corev1.Pod, at time.Time) bool {
	return slices.ContainsFunc(Statuses(pod), func(s corev1.ContainerStatus) bool {
		return s.State.Terminated != nil && s.State.Terminated.FinishedAt.Time.Equal(at)
	})
}

// stateTimes returns the starts and the finishes in a status.
func stateTimes(pod *corev1.Pod) (times []*time.Time) {
	for _, s := range Statuses(pod) {
		for _, state := range []corev1.ContainerState{s.State, s.LastTerminationState} {
			if running := state.Running; running != nil {
				times = append(times, &running.StartedAt.Time)
			}
			if ended := state.Terminated; ended != nil {
				times = append(times, &ended.StartedAt.Time, &ended.FinishedAt.Time)
			}
		}
	}
	return times
}

// move leaves an unknown time unknown.
func move(by time.Duration, times ...*time.Time) {
	for _, at := range times {
		if !Known(*at).IsZero() {
			*at = at.Add(by)
		}
	}
}

func movedPod(pod *corev1.Pod, by time.Duration) *corev1.Pod {
	if by == 0 {
		return pod
	}
	pod = pod.DeepCopy()
	move(by, stateTimes(pod)...)
	if pod.Status.StartTime != nil {
		move(by, &pod.Status.StartTime.Time)
	}
	for i, c := range pod.Status.Conditions {
		if isTheKubelets := c.Type != corev1.PodScheduled && c.Type != corev1.DisruptionTarget; isTheKubelets {
			move(by, &pod.Status.Conditions[i].LastTransitionTime.Time)
		}
	}
	return pod
}

func isFromKubelet(e *corev1.Event) bool {
	return e.Source.Component == "kubelet" || e.ReportingController == "kubelet" || e.InvolvedObject.FieldPath != ""
}

// eventOnClusterClock returns an event of a pod with its times corrected, if they are its kubelet's.
func (t *Timeline) eventOnClusterClock(p *Pod, e sightedEvent) sightedEvent {
	node := p.Object.Spec.NodeName
	if node == "" || !isFromKubelet(e.Event) {
		return e
	}
	if dated := Known(e.LastTimestamp.Time); e.watched && !dated.IsZero() {
		t.noteArrival(node, dated)
	}
	if ahead := t.clocks[node].ahead; ahead != 0 {
		e.Event = e.DeepCopy()
		move(-ahead, &e.FirstTimestamp.Time, &e.LastTimestamp.Time)
	}
	return e
}

// movePodsOn corrects what a node had dated before its offset was known.
func (t *Timeline) movePodsOn(node string, by time.Duration) {
	for _, p := range t.Pods {
		if p.Object.Spec.NodeName != node || p.Deleted() {
			continue
		}
		p.Object = movedPod(p.Object, by)
		p.moveKubeletsEvents(by)
		for _, c := range p.Containers {
			c.moveRuns(by)
		}
		p.settle()
	}
}

func (c *Container) moveRuns(by time.Duration) {
	for i := range c.Runs.Len() {
		r := c.Runs.edit(i)
		move(by, &r.Started, &r.Finished, &r.PreciseStart, &r.Kill.At)
	}
	for i := range c.kills {
		move(by, &c.kills[i].At)
	}
	for i, pull := range c.Pulls.From(0) {
		if !pull.Approximate { // which its status dates, by its arrival
			move(by, &c.Pulls.edit(i).At)
		}
	}
	c.starts = nil
	move(by, &c.pulled, &c.pulling.From, &c.pulling.To)
}
