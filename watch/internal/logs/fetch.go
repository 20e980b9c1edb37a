package logs

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"podtimeline/watch/internal/link"
	"podtimeline/watch/timeline"
)

const (
	// A log that cannot be read is called lost after quietFailures, and is still
	// asked for, ever more rarely, for as long as its run is in the status.
	quietFailures = 2
	firstRetry    = 250 * time.Millisecond
	longestRetry  = 5 * time.Minute
	// followerPatience is how long the kubelet takes to end the stream of a run that has ended.
	followerPatience = 1500 * time.Millisecond
)

var (
	errNotOwn  = errors.New("a restart came between the status and the request")
	errEmptied = errors.New("the kubelet rotated it between two reads")
)

// fetch reads the log of a run that has ended, and sends it or the reason it is lost.
// It takes over the read that the dispatcher started.
func (c *Capture) fetch(r *run) {
	defer c.update(func() { c.fetching-- })
	lines, err := c.fetchOwn(r)
	if err == nil && len(lines) > 0 {
		c.stopFollower(r, 0)
		c.send(r, timeline.LogChunk{Lines: lines})
		c.readBack(r, lines)
		return
	}
	final := err == nil || errors.Is(err, errPruned) || errors.Is(err, errDeleted)
	if !final {
		c.fetchAgain(r, lines, err)
		return
	}
	// The follower may yet bring what the kubelet no longer has.
	if followedToEnd := c.stopFollower(r, followerPatience); followedToEnd {
		return
	}
	if err != nil && c.sendEarly(r) {
		return
	}
	switch {
	case err != nil:
		c.sendLost(r, err)
	case c.hasLines(r):
		c.sendLost(r, errEmptied)
	default:
		c.send(r, timeline.LogChunk{})
	}
}

// fetchOwn returns r's own lines. With an error they are those that came before it.
func (c *Capture) fetchOwn(r *run) ([]timeline.LogLine, error) {
	a, lines, err := c.ask(r)
	c.endRead()
	if errors.Is(err, errPruned) && a.asked != noSlot {
		// The kubelet may have moved on, and have been speaking of another run.
		if c.awaitFor(statusLag, func() bool { return r.status().slotOf(r.id) != a.asked }) {
			return nil, errNotOwn
		}
	}
	if err != nil && len(lines) == 0 {
		return nil, err
	}
	if !c.owns(r, a) {
		return nil, errNotOwn
	}
	c.noteOwn(r, lines)
	return lines, err
}

func (c *Capture) ask(r *run) (a answer, lines []timeline.LogLine, err error) {
	before, exists := c.snapshot(r)
	a = answer{asked: before.slotOf(r.id), before: before}
	switch {
	case !exists:
		return a, nil, errDeleted
	case a.asked == noSlot:
		return a, nil, errPruned
	}
	ctx, cancel := context.WithTimeout(c.ctx, link.SlowPatience)
	defer cancel()
	last := lastOf{keep: c.tail}
	err = c.read(ctx, r, c.lastLines(a.asked), last.add)
	if lines = last.take(); len(lines) > 0 {
		a.first = lines[0].At
	}
	return a, lines, err
}

// fetchAgain keeps what a failed read did bring, and queues another.
func (c *Capture) fetchAgain(r *run, lines []timeline.LogLine, cause error) {
	if len(lines) > 0 {
		c.stopFollower(r, 0)
		c.send(r, timeline.LogChunk{Lines: lines})
		c.update(func() { r.lost = nil })
	}
	var failures int
	c.update(func() {
		r.failures++
		failures = r.failures
	})
	wasRefused := isRefusal(cause)
	if worthSaying := wasRefused || len(lines) > 0 || failures > quietFailures; worthSaying && !c.followedToEnd(r) {
		c.sendLost(r, cause)
	}
	switch {
	case wasRefused:
		c.retryAfter(r, c.untilNextTry(r))
	case failures == 1: // the status may have moved, and the log may be about to go
		c.retryAfter(r, 0)
	default:
		const mostDoublings = 16
		c.retryAfter(r, wait.Jitter(min(firstRetry<<min(failures-2, mostDoublings), longestRetry), 0.25))
	}
}

// sendLost says why a log, or its end, is missing. That the kubelet has removed it
// is no news about a log that was refused while it was there.
func (c *Capture) sendLost(r *run, cause error) {
	reason := link.Brief(cause)
	c.mu.Lock()
	repeats := r.lost != nil && link.Brief(r.lost) == reason
	said := repeats || isRefusal(r.lost) && errors.Is(cause, errPruned)
	if !said {
		r.lost = cause
	}
	c.mu.Unlock()
	if !said {
		c.send(r, timeline.LogChunk{Lost: reason})
	}
}

func (c *Capture) hasLines(r *run) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return !r.ownUntil.IsZero()
}
