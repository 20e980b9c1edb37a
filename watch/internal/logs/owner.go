package logs

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/internal/link"
	"podtimeline/watch/timeline"
)

const (
	// statusLag is how far the status seen here usually trails the kubelet's own.
	statusLag = 300 * time.Millisecond
	// restartLag is how long the status may take to show a restart that has no
	// back-off, on a node that is starting many pods.
	restartLag = 3 * time.Second
	// stampSlack is how far a line's timestamp can fall outside its run.
	stampSlack = 250 * time.Millisecond
)

// answer is what came back for a request. All of it is from one run: the one asked
// for or, if the kubelet had moved on, a later one.
type answer struct {
	asked  slot
	before status    // as seen when the request was made
	first  time.Time // of its first line; zero if it has none
}

// owns reports whether an answer is known to be r's own log. It may wait for the status.
func (c *Capture) owns(r *run, a answer) bool {
	if own, settled := c.ownsByTime(r, a.first); settled {
		return own
	}
	// Status times are whole seconds, and two short runs can share one. If the
	// status has not moved after a while, it had not when the kubelet answered.
	patience := statusLag
	if a.before.restartsAtOnce && !a.first.IsZero() {
		patience = restartLag
	}
	if moved := c.awaitFor(patience, func() bool { return r.status().runIn(a.asked) != r.id }); !moved {
		return c.ctx.Err() == nil && !c.wentOffline()
	}
	return !a.first.IsZero() && c.precedesSuccessor(r, a)
}

// ownsByTime goes by the time of the first line alone.
func (c *Capture) ownsByTime(r *run, first time.Time) (own, settled bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case first.IsZero():
		return false, false
	case !first.After(r.ownUntil):
		return true, true
	case r.ended && r.finished.Before(r.started): // the node's clock stepped
		return false, false
	case first.Before(r.started.Add(-time.Second)):
		return false, true
	case !r.ended:
		return false, false
	case first.Before(r.finished.Add(-stampSlack)): // printed before any later run can have started
		return true, true
	}
	return false, first.After(r.finished.Add(2 * time.Second))
}

// wentOffline reports whether the status may have moved unseen.
func (c *Capture) wentOffline() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.offline
}

// precedesSuccessor reports whether an answer is from before the run that followed r.
// Where their status times share a second, only the successor's own log can tell,
// and asking for r again would come too late: the successor's death removes r's log.
func (c *Capture) precedesSuccessor(r *run, a answer) bool {
	next, started := a.before.successor(r.id)
	if next == "" {
		after, _ := c.snapshot(r)
		next, started = after.successor(r.id)
	}
	if next == "" {
		return false
	}
	if a.first.Before(started.Add(-stampSlack)) {
		return true
	}
	theirs, err := c.firstLineOfCurrent(r)
	if err != nil {
		return false
	}
	replaced := c.awaitFor(statusLag, func() bool { return r.status().runIn(currentSlot) != next })
	return !replaced && (theirs.IsZero() || a.first.Before(theirs))
}

// firstLineOfCurrent returns when the current run of r's container first printed, or zero.
func (c *Capture) firstLineOfCurrent(r *run) (at time.Time, err error) {
	if !c.startRead() {
		return at, c.ctx.Err()
	}
	defer c.endRead()
	ctx, cancel := context.WithTimeout(c.ctx, link.SlowPatience)
	defer cancel()
	const enoughForATimestamp = 64
	err = c.read(ctx, r, corev1.PodLogOptions{LimitBytes: new(int64(enoughForATimestamp))}, func(line timeline.LogLine) bool {
		at = line.At
		return false
	})
	return at, err
}

// noteOwn remembers lines that are known to be r's, so that a later answer that
// overlaps them needs no other proof.
func (c *Capture) noteOwn(r *run, lines []timeline.LogLine) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if n := len(lines); n > 0 && lines[n-1].At.After(r.ownUntil) {
		r.ownUntil = lines[n-1].At
	}
}
