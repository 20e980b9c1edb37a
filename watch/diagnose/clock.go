package diagnose

import "time"

// patience is how long an ordinary step may take before it is a finding.
const patience = 30 * time.Second

// clock is the only way for a check to know the time. So it can tell until when the check's answer stands.
type clock struct {
	now time.Time
	// until is the first moment at which one of its answers changes, or zero if none will.
	until time.Time
}

// reached reports whether a moment has come.
func (c *clock) reached(at time.Time) bool {
	if !c.now.Before(at) {
		return true
	}
	if c.until.IsZero() || at.Before(c.until) {
		c.until = at
	}
	return false
}

// since returns the whole seconds that have passed. That changes each second, so a check asks only once it has found something.
func (c *clock) since(at time.Time) time.Duration {
	passed := max(c.now.Sub(at), 0).Truncate(time.Second)
	c.reached(at.Add(passed).Add(time.Second))
	return passed
}

// isWithin reports whether a moment was less than some time ago.
func (c *clock) isWithin(at time.Time, d time.Duration) bool { return !c.reached(at.Add(d)) }
