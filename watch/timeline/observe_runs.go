package timeline

import (
	"cmp"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// observeRuns reads the two instances that a status can hold (kubelet_pods.go,
// convertToAPIContainerStatuses). The same run moves from state to lastState when the
// container turns to waiting, so runs are told apart by container ID and never by their place.
func (c *Container) observeRuns(s *corev1.ContainerStatus, now time.Time) {
	c.observeLastState(s, now)
	ended := s.State.Terminated
	// The kubelet also writes ContainerStatusUnknown for containers that never ran.
	namesNoRun := ended != nil && ended.Reason == StatusUnknown && ended.ContainerID == ""
	switch {
	case s.State.Running != nil:
		c.observeRunning(s, now)
	case namesNoRun:
		c.loseRunning(now, ended.Reason, ended.Message)
	case ended != nil:
		c.observeEnd(ended, cmp.Or(ended.ContainerID, s.ContainerID), int(s.RestartCount), now)
	case s.State.Waiting != nil:
		c.loseRunning(now, "", "")
	}
	counted := int(s.RestartCount)
	// Restarting all containers raises the count before the next run begins.
	if last := s.LastTerminationState.Terminated; last != nil && last.Reason == RestartingAll && s.State.Waiting != nil {
		counted--
	}
	c.countUnlisted(counted)
}

func (c *Container) observeLastState(s *corev1.ContainerStatus, now time.Time) {
	last := s.LastTerminationState.Terminated
	if last == nil {
		return
	}
	if last.Reason == RestartingAll { // it stands for no run of its own, and its exit code is made up
		if r := c.Runs.Last(); r != nil && r.Number < int(s.RestartCount) {
			c.loseRunning(now, last.Reason, "")
		}
		return
	}
	id, number := last.ContainerID, int(s.RestartCount)-1
	// While the container waits, lastState is the latest run, and the count has not risen.
	sameID := id == "" || s.ContainerID == "" || s.ContainerID == id
	if s.State.Waiting != nil && !placeholder(last) && sameID {
		id, number = cmp.Or(id, s.ContainerID), int(s.RestartCount)
	}
	r := c.observeEnd(last, id, number, now)
	if stated, ok := statedBackOff(s.State.Waiting); ok && r != nil {
		r.stated = stated
	}
}

func (c *Container) observeRunning(s *corev1.ContainerStatus, now time.Time) {
	started := Known(s.State.Running.StartedAt.Time)
	i := c.find(s.ContainerID, started, time.Time{})
	if i < 0 {
		c.add(Run{ID: s.ContainerID, Number: int(s.RestartCount), Started: started, seen: now}, now)
		return
	}
	r := c.Runs.At(i)
	if hadOnlyVanished := i == c.Runs.Len()-1 && r.Ended && !r.Exited; hadOnlyVanished {
		r = c.Runs.editLast()
		r.Ended, r.seenEnd, r.Reason, r.Message = false, time.Time{}, "", ""
	}
}

// loseRunning ends the run that was going on, which the status no longer shows.
func (c *Container) loseRunning(now time.Time, reason, message string) {
	if c.Running() {
		r := c.Runs.editLast()
		r.vanish(now)
		r.Reason, r.Message = reason, message
	}
}

// countUnlisted notes the runs that restartCount counts after the last one listed.
func (c *Container) countUnlisted(restarts int) {
	c.unseenTail = 0
	switch last := c.Runs.Last(); {
	case last == nil && restarts > 0:
		c.unseenTail = restarts + 1
	case last != nil && last.Exited:
		c.unseenTail = max(restarts-last.Number, 0)
	}
}

// placeholder reports whether the kubelet made this termination up, having lost
// the container.
func placeholder(t *corev1.ContainerStateTerminated) bool {
	return Known(t.StartedAt.Time).IsZero() && Known(t.FinishedAt.Time).IsZero()
}

func (c *Container) observeEnd(t *corev1.ContainerStateTerminated, id string, number int, now time.Time) *Run {
	started, ended := Known(t.StartedAt.Time), Known(t.FinishedAt.Time)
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
	if r.Exited = t.Reason != StatusUnknown && t.ExitCode != NoExitCode; r.Exited {
		r.ExitCode = t.ExitCode
	}
	return r
}

// find returns the index of a recent run, or -1. Without an ID its times decide.
func (c *Container) find(id string, started, ended time.Time) int {
	for i := c.Runs.Len() - 1; i >= max(c.Runs.Len()-RecentRuns, 0); i-- {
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
	r.Spec = c.specs.at(cmp.Or(r.Started, now))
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
