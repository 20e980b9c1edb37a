package timeline

import (
	"cmp"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// recentRuns is how many of the latest runs can still change. The status holds
// two, and a late event or log concerns no more than a few others.
const recentRuns = 8

const statusUnknown = "ContainerStatusUnknown"

// Run is one start of a container.
type Run struct {
	ID string
	// Number is the kubelet's restartCount for this run: 0 for the first.
	Number int
	// Started and Finished are the runtime's times, in whole seconds.
	Started, Finished time.Time
	// Span places the run on the axis. Unlike the runtime's times it is always
	// in order and never overlaps the next run.
	Span
	Ended bool
	// ExitCode holds only with Exited. A run that vanished ended without one.
	Exited          bool
	ExitCode        int32
	Reason, Message string
	Cause           Cause
	// Skipped counts the runs between the previous one and this that were never seen.
	Skipped int
	// BackOff is the kubelet's nominal wait after this run.
	BackOff BackOff
	Log     Log

	seen      time.Time // first observed
	seenEnd   time.Time // first observed to have ended
	stated    time.Duration
	respecced bool
	outdated  time.Duration // stated before the spec changed
	kill      kill
	entry     entry
	sum       totals // up to and including this run
}

// totals let figures and drawing cover any number of runs in constant time.
type totals struct {
	up, waited                   time.Duration
	skipped, failed, oom, probed int
}

// Ran returns how long the run lasted as of now.
func (r *Run) Ran(now time.Time) (time.Duration, bool) {
	switch {
	case r.Started.IsZero():
		return 0, false
	case !r.Ended:
		return max(now.Sub(r.Started), 0), true
	case r.Finished.IsZero() || r.ClockStepped():
		return 0, false
	}
	return r.Finished.Sub(r.Started), true
}

// Observed returns when the run's end, or while it goes on its start, was first seen.
func (r *Run) Observed() time.Time { return latest(r.seen, r.seenEnd) }

// NeverStarted reports whether the runtime could not start the process.
func (r *Run) NeverStarted() bool { return r.Cause == StartError && r.kill.cause != StartError }

// ClockStepped reports whether the run ends before it starts.
func (r *Run) ClockStepped() bool {
	return !r.Finished.IsZero() && r.Finished.Before(r.Started)
}

// Failed reports whether the run ended in any way but success or an orderly stop.
func (r *Run) Failed() bool {
	orderly := r.Cause == Stopped && r.ExitCode != exitKilled
	return r.Ended && r.Cause != Completed && !orderly
}

// WaitBefore returns the time from the previous run's finish to run i's start.
func (c *Container) WaitBefore(i int) (time.Duration, bool) {
	return waitBetween(c.Runs.At(i-1), c.Runs.At(i))
}

func waitBetween(prev, r *Run) (time.Duration, bool) {
	if prev == nil || r == nil || r.Skipped > 0 || prev.Finished.IsZero() {
		return 0, false
	}
	start := r.attempted()
	if start.Before(prev.Finished) {
		return 0, false
	}
	return start.Sub(prev.Finished), true
}

// attempted returns when the kubelet tried to start the run. A process that
// could not start has only a finish.
func (r *Run) attempted() time.Time {
	if r.NeverStarted() && r.Started.IsZero() {
		return r.Finished
	}
	return r.Started
}

// Failures returns the number of failed runs among the indices first to last.
func (c *Container) Failures(first, last int) int {
	a, b := c.Runs.At(first), c.Runs.At(last)
	if a == nil || b == nil || first > last {
		return 0
	}
	return b.sum.failed - a.sum.failed + count(a.Failed())
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// observeRuns reads the two instances that a status can hold. The same run moves
// from state to lastState when the container turns to waiting, so runs are told
// apart by container ID and never by their place.
func (c *Container) observeRuns(s *corev1.ContainerStatus, now time.Time) {
	number := int(s.RestartCount)
	current, previous := s.State.Terminated, s.LastTerminationState.Terminated
	if previous != nil {
		id, n := previous.ContainerID, number-1
		if s.State.Waiting != nil && !placeholder(previous) && (id == "" || s.ContainerID == "" || s.ContainerID == id) {
			id, n = cmp.Or(id, s.ContainerID), number
		}
		r := c.observeEnd(previous, id, n, now)
		if stated, ok := statedBackOff(s.State.Waiting); ok && r != nil {
			r.stated = stated
		}
	}
	switch {
	case s.State.Running != nil:
		started := known(s.State.Running.StartedAt.Time)
		if i := c.find(s.ContainerID, started, time.Time{}); i < 0 {
			c.add(Run{ID: s.ContainerID, Number: number, Started: started, seen: now}, now)
		} else if r := c.Runs.At(i); i == c.Runs.Len()-1 && r.Ended && !r.Exited { // it had only dropped out of sight
			r = c.Runs.editLast()
			r.Ended, r.seenEnd, r.Reason, r.Message = false, time.Time{}, "", ""
		}
	case current == nil, current.Reason == statusUnknown && current.ContainerID == "":
		// The kubelet also writes ContainerStatusUnknown for containers that never ran.
		if c.Running() && (current != nil || s.State.Waiting != nil) {
			r := c.Runs.editLast()
			r.vanish(now)
			if current != nil {
				r.Reason, r.Message = current.Reason, current.Message
			}
		}
	default:
		c.observeEnd(current, cmp.Or(current.ContainerID, s.ContainerID), number, now)
	}
	c.unseenTail = 0
	switch last := c.Runs.Last(); {
	case last == nil && number > 0:
		c.unseenTail = number + 1
	case last != nil && last.Exited:
		c.unseenTail = max(number-last.Number, 0)
	}
}

// placeholder reports whether the kubelet made this termination up, having lost
// the container.
func placeholder(t *corev1.ContainerStateTerminated) bool {
	return known(t.StartedAt.Time).IsZero() && known(t.FinishedAt.Time).IsZero()
}

func (c *Container) observeEnd(t *corev1.ContainerStateTerminated, id string, number int, now time.Time) *Run {
	started, ended := known(t.StartedAt.Time), known(t.FinishedAt.Time)
	i := c.find(id, started, ended)
	if i < 0 && placeholder(t) && id == "" && c.Runs.Len() > 0 {
		if i = c.Runs.Len() - 1; c.Runs.At(i).Number > number {
			return nil
		}
	}
	if i < 0 {
		if i = c.add(Run{ID: id, Number: max(number, 0), Started: started, seen: now}, now); i < 0 {
			return nil
		}
	}
	r := c.Runs.edit(i)
	if r.Exited && placeholder(t) {
		return r
	}
	if !r.Ended {
		r.Ended, r.seenEnd = true, now
	}
	r.Started, r.Finished = cmp.Or(started, r.Started), ended
	r.Reason, r.Message = t.Reason, t.Message
	if r.Exited = t.Reason != statusUnknown; r.Exited {
		r.ExitCode = t.ExitCode
	}
	return r
}

// find returns the index of a recent run, or -1. Without an ID its times decide.
func (c *Container) find(id string, started, ended time.Time) int {
	for i := c.Runs.Len() - 1; i >= max(c.Runs.Len()-recentRuns, 0); i-- {
		r := c.Runs.At(i)
		if id != "" && r.ID != "" {
			if r.ID == id {
				return i
			}
		} else if r.Started.Equal(started) && (!started.IsZero() || r.Finished.Equal(ended)) {
			return i
		}
	}
	return -1
}

// add lists a new run and returns its index, or -1 for a run from before the
// latest that has no place left.
func (c *Container) add(r Run, now time.Time) int {
	last := c.Runs.Last()
	if last != nil && r.Number < last.Number && !r.Started.After(last.Started) {
		// lastState can be empty at first and turn up later.
		if last.Skipped == 0 || r.Number != last.Number-1 {
			return -1
		}
		r.Ended, r.seenEnd = true, now
		c.Runs.push(*last)
		*c.Runs.edit(c.Runs.Len() - 2) = r
		return c.Runs.Len() - 2
	}
	if c.Running() {
		c.Runs.editLast().vanish(now)
	}
	c.Runs.push(r)
	return c.Runs.Len() - 1
}

// vanish ends a run whose end the status does not record.
func (r *Run) vanish(now time.Time) {
	r.Ended, r.seenEnd = true, now
}

// settle derives place, cause, back-off and totals for the runs that can change.
func (c *Container) settle(p *Pod) {
	first := max(c.Runs.Len()-recentRuns, 0)
	c.assignKills(first)
	for i := first; i < c.Runs.Len(); i++ {
		r, prev := c.Runs.edit(i), c.Runs.At(i-1)
		r.Skipped = r.Number
		if prev != nil {
			r.Skipped = max(r.Number-prev.Number-1, 0)
		}
		r.place(p, prev, c.Runs.At(i+1))
		r.Cause = c.causeOf(p, i)
		r.entry = entryAfter(prev, r)
		r.BackOff = backOffAfter(prev, r)
		r.addUp(prev)
	}
}

func (r *Run) place(p *Pod, prev, next *Run) {
	r.From = earliest(r.Started, r.Finished, r.seen)
	if r.From.Equal(r.seen) && r.Started.IsZero() && r.Finished.IsZero() && next != nil {
		r.From = earliest(r.From, next.Started, next.Finished)
	}
	r.From = latest(r.From, p.Created)
	if prev != nil {
		r.From = latest(r.From, prev.To)
	}
	r.To = time.Time{}
	if r.Ended {
		r.To = earliest(r.Finished, r.seenEnd)
		if next != nil {
			r.To = earliest(r.To, next.Started, next.Finished)
		}
		r.To = latest(r.To, r.From)
	}
}

func (r *Run) addUp(prev *Run) {
	r.sum = totals{}
	if prev != nil {
		r.sum = prev.sum
	}
	if ran, ok := r.Ran(time.Time{}); ok {
		r.sum.up += ran
	}
	if wait, ok := waitBetween(prev, r); ok {
		r.sum.waited += wait
	}
	r.sum.skipped += r.Skipped
	r.sum.failed += count(r.Failed())
	r.sum.oom += count(r.Cause == OOM)
	r.sum.probed += count(r.Cause.byProbe())
}
