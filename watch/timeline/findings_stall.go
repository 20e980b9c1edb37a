package timeline

import (
	"time"

	"podtimeline/watch/evidence"
)

// stall explains a container that runs and yet holds the pod back.
func (p *Pod) stall(c *Container, now time.Time) Finding {
	if !c.Running() || !p.DeleteAsked.IsZero() {
		return nothing
	}
	r := c.Runs.Last()
	up, _ := r.Ran(now)
	switch {
	case p.Rerun(c, r):
		return found(initRerun, usual, Facts{})
	case c.Kind == Init && up > recovery:
		return found(initBlocking, usual, Facts{Duration: up})
	case c.Kind == Init && p.Lacks(evidence.Timing):
		return found(initBlocking, untimed, Facts{})
	case c.Unready.Len() > 0:
		return p.unready(c, up, now)
	}
	return nothing
}

func (p *Pod) unready(c *Container, up time.Duration, now time.Time) Finding {
	r, unready := c.Runs.Last(), c.Unready.Last()
	facts, failure := Facts{Probe: "readiness", Duration: up}, p.ProbeFailure(c.Name, "Readiness", now)
	// A failure in the run's first second may be the run's before it.
	failsInThisRun := failure != nil && failure.Count >= 3 && !failure.Last.Before(r.FirstSecond().Add(time.Second))
	if failure == nil && c.Spec.StartupProbe != nil {
		facts.Probe, failure = "startup", p.ProbeFailure(c.Name, "Startup", now)
	}
	c.explainProbe(nil, probeOutput(failure), &facts)
	wasReadyInThisRun := c.readyRun == r.ID || unready.From.Sub(r.From) > Rounding
	switch {
	case c.Flaps > 1 && now.Sub(c.flapped[0]) < BackOffReset:
		facts.Times = c.Flaps
		return found(flapping, usual, facts)
	case !unready.To.IsZero():
		return nothing
	case wasReadyInThisRun:
		return found(notReady, usual, facts)
	case up <= c.probeAllowance() && p.Lacks(evidence.Timing):
		return found(neverReady, untimed, facts)
	case up <= c.probeAllowance() && !failsInThisRun:
		return nothing
	case c.ReadinessUnseenAt(r.From.Add(Rounding)):
		return found(neverReady, readinessUnseen, facts)
	}
	return found(neverReady, usual, facts)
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
