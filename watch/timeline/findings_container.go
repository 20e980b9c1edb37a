package timeline

import (
	"fmt"
	"time"
)

const (
	// patience is how long an ordinary step may take before it is a finding.
	patience = 30 * time.Second
	// recovery is the least time a container must stay up for its crashes to be over.
	recovery = time.Minute
)

func (p *Pod) containerFindings(c *Container, now time.Time) []Finding {
	var found []Finding
	add := func(code Code, summary, next string) {
		if code != "" {
			found = append(found, Finding{code, c.Name, summary, next})
		}
	}
	if h := c.Waiting(); h != nil && h.Blocked() {
		add(c.blocked(h))
	} else if r := c.LastEnded(); r != nil && !c.recovered(r, now) {
		add(p.death(c, r))
	}
	if c.Running() && p.DeleteAsked.IsZero() {
		add(p.stall(c, now))
	}
	if r := c.LastEnded(); r != nil && r.ClockStepped() {
		add(clockStep, fmt.Sprintf("The last run of %s ends before it starts, so the node's clock stepped.", c.Name),
			"Check time sync on the node; that run's length is unknown.")
	}
	return found
}

func (c *Container) blocked(h *Hold) (code Code, summary, next string) {
	switch {
	case h.PullFailing():
		message := h.Message
		if pull := c.Pulls.Last(); pull != nil {
			message = pull.Message
		}
		return imagePull, because(fmt.Sprintf("%s cannot pull %s", c.subject(), c.Spec.Image), pullError(message)),
			"Check the image's name and tag, the pull secret and the node's network."
	case namesMissingConfig(h.Message):
		return missingConfig, because(c.subject()+" cannot start", h.Message), createConfig
	}
	return createError, because(fmt.Sprintf("%s cannot be created (%s)", c.subject(), h.Reason), h.Message),
		"Fix what the message names; the kubelet tries again every 10 to 15s."
}

// recovered reports whether the run after r has outlasted the trouble: it has
// been up for a minute and twice as long as r, or long enough to reset the back-off.
func (c *Container) recovered(r *Run, now time.Time) bool {
	if !c.Running() {
		return false
	}
	up, _ := c.Runs.Last().Ran(now)
	before, _ := r.Ran(now)
	return up > min(max(recovery, 2*before), backOffReset)
}

// death explains the latest run to have ended.
func (p *Pod) death(c *Container, r *Run) (code Code, summary, next string) {
	switch r.Cause {
	case OOM:
		return outOfMemory, fmt.Sprintf("%s was killed for using too much memory (%s)%s.", c.subject(), c.memoryLimit(), times(r.sum.oom)),
			"Raise the memory limit, or find what grows."
	case StartError:
		return startError, because(c.subject()+" cannot start", startFailure(r.Message)), "Check the command, its path in the image, and the mounts."
	case Liveness, Startup:
		return p.probeKills(c, r, r.Cause)
	case Stopped:
		if p.killedAfterGrace(r) {
			return graceKill, fmt.Sprintf("%s was still running when its %s grace period ended, and was killed.", c.subject(), Brief(p.grace)),
				"Handle SIGTERM in process 1, or raise terminationGracePeriodSeconds."
		}
		return "", "", ""
	case Evicted, Deadline:
		return "", "", ""
	case Unknown:
		if k := len(c.kills) - 1; r.sum.probed > 0 && k >= 0 && c.kills[k].cause.byProbe() {
			return p.probeKills(c, r, c.kills[k].cause)
		}
	case Exit, Completed:
	}
	return p.exits(c, r)
}

func times(n int) string {
	if n < 2 {
		return ""
	}
	return fmt.Sprintf(", %d times", n)
}

func (p *Pod) probeKills(c *Container, r *Run, probe Cause) (code Code, summary, next string) {
	next = "Check what the probe tests, and its timeout and failureThreshold."
	if probe == Startup {
		next = "If it is only slow, raise the startup probe's failureThreshold."
	}
	return probeKill, because(fmt.Sprintf("%s was killed by its %s probe%s", c.subject(), probe, times(r.sum.probed)),
		probeOutput(p.probeFailure(c.Name, probeName(probe), r.To))), next
}

// exits explains a run that ended by itself or for no recorded reason.
func (p *Pod) exits(c *Container, r *Run) (code Code, summary, next string) {
	again := c.Running() || p.restarts(c, r) && !finished(p.Object) || r.Number > 0 && p.restarts(c, r)
	looping := again && (r.Number > 0 || !c.Running())
	how, next := "exited "+exitWords(r.ExitCode), "Read that run's last lines for the reason."
	if ran, ok := r.Ran(r.To); ok && ran < time.Second {
		how += " at once"
	} else if ok {
		how += " after " + Brief(ran)
	}
	switch {
	case !r.Exited:
		how, next = "ended at an unknown time", "Check the node's kubelet and runtime."
	case r.ExitCode == exitKilled:
		how = fmt.Sprintf("got SIGKILL, cause not recorded; OOM is possible (%s)", c.memoryLimit())
		next = "Check the node's kernel log for an OOM kill, and the probes."
	}
	switch {
	case r.Cause == Completed && (c.Kind == Init || !looping):
		return "", "", ""
	case r.Cause == Completed:
		return exitZeroLoop, fmt.Sprintf("%s %s, and restartPolicy Always restarts even a success.", c.subject(), how),
			"Keep the process in the foreground, or run it as a Job."
	case p.Rerun(c, r):
		return initFailing, fmt.Sprintf("%s %s on a rerun.", c.subject(), how), next
	case c.Kind == Init && again:
		return initFailing, fmt.Sprintf("%s %s; the app cannot start until it passes.", c.subject(), how), next
	case c.Kind == Init:
		return initFailing, fmt.Sprintf("%s %s and is not retried, so the app never starts.", c.subject(), how), next
	case looping && r.Number > 0:
		return crashLoop, fmt.Sprintf("%s keeps crashing: it last %s.", c.subject(), how), next
	case again:
		return failed, fmt.Sprintf("%s %s.", c.subject(), how), next
	}
	return failed, fmt.Sprintf("%s %s and will not be restarted.", c.subject(), how), next
}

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
	last := c.Unready.Last()
	switch {
	case last == nil:
	case c.Flaps > 1 && now.Sub(last.From) < backOffReset:
		return flapping, because(fmt.Sprintf("%s is flapping: it lost readiness %d times while running", c.subject(), c.Flaps), probeOutput(failure)), next
	case !last.To.IsZero():
	case c.everReady && c.Flaps > 0 || last.From.Sub(r.From) > rounding:
		return notReady, because(fmt.Sprintf("%s is running but its %s probe fails", c.subject(), probe), probeOutput(failure)), next
	case up > c.probeAllowance() || probe == "readiness" && failure != nil && failure.Count >= 3 && !failure.Last.Before(r.From):
		return neverReady, because(fmt.Sprintf("%s has run for %s without passing its %s probe", c.subject(), Brief(up), probe), probeOutput(failure)), next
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
