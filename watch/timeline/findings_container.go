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
	// After a kubelet restart a failing pull reads ContainerCreating for a while.
	if h := c.Waiting(); h != nil && (h.Blocked() || c.Runs.Len() == 0 && c.lastPull() != nil) {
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
	case h.PullFailing() || !h.Blocked():
		message := h.Message
		if pull := c.lastPull(); pull != nil {
			message = pull.Message
		}
		return imagePull, because(fmt.Sprintf("%s cannot pull %s", c.subject(), c.Spec.Image), rootError(message)),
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
		return outOfMemory, fmt.Sprintf("%s was killed for using too much memory (%s)%s.", c.subject(), r.Spec.MemoryLimit(), times(r.sum.oom)),
			"Raise the memory limit, or find what grows."
	case StartError:
		if !r.NeverStarted() {
			return startError, c.subject() + " was killed because its postStart hook failed.", "Check the hook; the kubelet's log on the node has its output."
		}
		return startError, because(c.subject()+" cannot start", startFailure(r.Message)), "Check the command, its path in the image, and the mounts."
	case Liveness, Startup:
		return p.probeKills(c, r)
	case Stopped:
		if p.killedAfterGrace(r) {
			return graceKill, fmt.Sprintf("%s was still running when its %s grace period ended, and was killed.", c.subject(), Brief(p.grace)),
				"Handle SIGTERM in process 1, or raise terminationGracePeriodSeconds."
		}
		if h := c.Waiting(); h != nil && h.Reason == "CrashLoopBackOff" && p.DeleteAsked.IsZero() {
			return crashLoop, because(c.subject()+" keeps being stopped by the kubelet", r.kill.why), "Read the events for what makes it do so."
		}
		return "", "", ""
	case Evicted, Deadline:
		return "", "", ""
	case Unknown:
		if killer := c.killer(p); killer != "" && r.Exited && r.sum.probed > 0 {
			return probeKill, fmt.Sprintf("%s may have been killed by %s again: it exited %s, and no event says why.", c.subject(), killer, exitWords(r.ExitCode)), checkProbe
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

const checkProbe = "Check what the probe tests, and its timeout and failureThreshold."

func (p *Pod) probeKills(c *Container, r *Run) (code Code, summary, next string) {
	probe, next := r.Cause, checkProbe
	if probe == Startup {
		next = "If it is only slow, raise the startup probe's failureThreshold."
	}
	return probeKill, because(fmt.Sprintf("%s was killed by its %s probe%s", c.subject(), probe, times(r.sum.probed)),
		rootError(probeOutput(p.probeFailure(c.Name, probeName(probe), r.To)))), next
}

// exits explains a run that ended by itself or for no recorded reason.
func (p *Pod) exits(c *Container, r *Run) (code Code, summary, next string) {
	again := c.Running() || p.Restarts(c, r) && (!finished(p.Object) || r.Number > 0)
	ran, _ := r.Ran(r.To)
	looping := again && (r.Number > 0 || !c.Running()) && ran <= backOffReset
	how, next := p.exitClause(c, r)
	switch {
	case p.saved && c.Running() && c.ready: // the file does not say for how long it has been up since
		return "", "", ""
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

// exitClause says how a run ended, to follow the container's name, and the step to take.
func (p *Pod) exitClause(c *Container, r *Run) (how, next string) {
	killer := c.killer(p)
	switch {
	case !r.Exited:
		return "ended at an unknown time", "Check the node's kubelet and runtime."
	case r.ExitCode == exitKilled && killer != "":
		return fmt.Sprintf("got SIGKILL, cause not recorded; it may have been %s or OOM (%s)", killer, r.Spec.MemoryLimit()), "Check " + killer + ", then the node's kernel log."
	case r.ExitCode == exitKilled:
		return fmt.Sprintf("got SIGKILL, cause not recorded; OOM is possible (%s)", r.Spec.MemoryLimit()), "Check the node's kernel log for an OOM kill."
	}
	how, next = "exited "+exitWords(r.ExitCode), "Read that run's last lines for the reason."
	if ran, ok := r.Ran(r.To); ok && ran < time.Second {
		how += " at once"
	} else if ok {
		how += " after " + Brief(ran)
	}
	if r.Cause == Unknown && killer != "" {
		how += ", perhaps killed by " + killer
	}
	return how, next
}
