package logs

import (
	"math/rand/v2"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"podtimeline/watch/internal/link"
)

// refusedLast is how much longer a pod waits for the next try if it has been refused
// itself. A Role can name pods, and one kubelet can refuse, so others must get a turn.
const refusedLast = refollowEvery + time.Second

// refusal is a namespace in which a log was refused. One request at a time tries again.
type refusal struct {
	cause   error
	nextTry time.Time
	pauses  wait.Backoff
}

// access is how the last request for one of a pod's logs was answered.
type access int

const (
	untried access = iota
	allowed
	refused
)

func (r *refusal) nextTryFor(p *pod) time.Time {
	if p.access == refused {
		return r.nextTry.Add(refusedLast)
	}
	return r.nextTry
}

// admit returns nil if a request may be sent for a run, and else why not.
func (c *Capture) admit(r *run) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	closed := c.refusals[r.name.Namespace]
	if closed == nil || r.pod.access == allowed {
		return nil
	}
	if time.Now().Before(closed.nextTryFor(r.pod)) {
		return closed.cause
	}
	closed.nextTry = time.Now().Add(closed.pauses.Step())
	return nil
}

// untilNextTry returns how long a run must wait to be admitted. The jitter shares out the turns.
func (c *Capture) untilNextTry(r *run) time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if closed := c.refusals[r.name.Namespace]; closed != nil {
		return time.Until(closed.nextTryFor(r.pod)) + rand.N(refollowEvery)
	}
	return 0
}

// noteAnswer takes the reason why a request was refused, or nil if it was not.
func (c *Capture) noteAnswer(r *run, cause error) {
	// The sink is told outside mu, and must hear the changes in order.
	c.telling.Lock()
	defer c.telling.Unlock()
	namespace, changed := r.name.Namespace, false
	c.update(func() {
		wasClosed, wasAllowed := c.refusals[namespace] != nil, r.pod.access == allowed
		if r.pod.access = allowed; cause != nil {
			r.pod.access = refused
		}
		switch {
		case cause != nil && !wasClosed:
			closed := &refusal{cause: cause, pauses: link.Backoff(2*time.Second, 12*time.Second)}
			closed.nextTry = time.Now().Add(closed.pauses.Step())
			c.refusals[namespace], changed = closed, true
		case cause == nil && wasClosed && !wasAllowed:
			delete(c.refusals, namespace)
			c.retryNow(func(other *run) bool { return other.name.Namespace == namespace })
			changed = true
		}
	})
	if changed {
		c.sink.Refused(namespace, cause)
	}
}
