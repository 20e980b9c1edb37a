package timeline

import (
	"fmt"
	"time"
)

// stall explains a container that runs and yet holds the pod back.
func (p *Pod) stall(c *Container, now time.Time) (code Code, summary, next string) {
	r := c.Runs.Last()
	up, _ := r.Ran(now)
	if c.Kind == Init {
		switch {
		case p.Rerun(c, r):
			return initRerun, c.subject() + " is running again although the app has already started.",
				"Check the node: init reruns when the kubelet loses its record of it."
		case up > recovery:
			return initBlocking, fmt.Sprintf("%s has run for %s, and the app waits for it.", c.subject(), Brief(up)), "Read its log to see what it waits for."
		}
		return "", "", ""
	}
	probe, failure := "readiness", p.probeFailure(c.Name, "Readiness", now)
	if failure == nil && c.Spec.StartupProbe != nil {
		probe, failure = "startup", p.probeFailure(c.Name, "Startup", now)
	}
	next = "Check what the probe tests; an unready pod gets no Service traffic."
	last, output := c.Unready.Last(), rootError(probeOutput(failure))
	switch {
	case last == nil:
	case c.Flaps > 1 && now.Sub(c.flapped[0]) < backOffReset:
		return flapping, because(fmt.Sprintf("%s is flapping: it lost readiness %d times while running", c.subject(), c.Flaps), output), next
	case !last.To.IsZero():
	case c.readyRun == r.ID || last.From.Sub(r.From) > rounding:
		return notReady, because(fmt.Sprintf("%s is running but its %s probe fails", c.subject(), probe), output), next
	case up > c.probeAllowance() || probe == "readiness" && failure != nil && failure.Count >= 3 && !failure.Last.Before(r.From):
		clause := "%s has run for %s without passing its %s probe"
		if c.ReadinessUnseenAt(r.From.Add(rounding)) {
			clause = "%s has run for %s and is not passing its %s probe"
		}
		return neverReady, because(fmt.Sprintf(clause, c.subject(), Brief(up), probe), output), next
	}
	return "", "", ""
}

// probeAllowance is how long the spec lets the container take to become ready.
func (c *Container) probeAllowance() time.Duration {
	var seconds int64
	if s := c.Spec.StartupProbe; s != nil {
		seconds += int64(s.InitialDelaySeconds) + int64(s.FailureThreshold)*int64(s.PeriodSeconds)
	}
	if r := c.Spec.ReadinessProbe; r != nil {
		seconds += int64(r.InitialDelaySeconds)
	}
	return patience + time.Duration(seconds)*time.Second
}
