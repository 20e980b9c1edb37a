package logs

import (
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"podtimeline/watch/internal/link"
)

// refusal is a namespace whose logs were last refused. One request at a time tries again.
type refusal struct {
	nextTry time.Time
	pauses  wait.Backoff
}

// admit reports whether a request may be sent to a namespace.
func (c *Capture) admit(namespace string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	r := c.refusals[namespace]
	if r == nil {
		return true
	}
	if time.Now().Before(r.nextTry) {
		return false
	}
	r.nextTry = time.Now().Add(r.pauses.Step())
	return true
}

// untilNextTry returns how long a namespace stays closed.
func (c *Capture) untilNextTry(namespace string) time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if r := c.refusals[namespace]; r != nil {
		return time.Until(r.nextTry)
	}
	return 0
}

// setRefused notes how the server answered a request.
func (c *Capture) setRefused(namespace string, refused bool) {
	// The sink is told outside mu, and must hear the changes in order.
	c.telling.Lock()
	defer c.telling.Unlock()
	c.mu.Lock()
	same := refused == (c.refusals[namespace] != nil)
	c.mu.Unlock()
	if same {
		return
	}
	c.update(func() {
		if refused {
			r := &refusal{pauses: link.Backoff(2*time.Second, 12*time.Second)}
			r.nextTry = time.Now().Add(r.pauses.Step())
			c.refusals[namespace] = r
			return
		}
		delete(c.refusals, namespace)
		c.retryNow(func(r *run) bool { return r.name.Namespace == namespace })
	})
	c.sink.Refused(namespace, refused)
}
