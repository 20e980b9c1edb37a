package timeline

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// patience is how long an ordinary step may take before it is a finding.
	patience = 30 * time.Second
	// recovery is the least time a container must stay up for its crashes to be over.
	recovery = time.Minute
)

// nothing is what a check returns that finds nothing wrong.
var nothing Finding

func found(code Code, form form, facts Facts) Finding {
	return Finding{Code: code, form: form, Facts: facts}
}

func withoutNothing(findings ...Finding) []Finding {
	return slices.DeleteFunc(findings, func(f Finding) bool { return f.Code == "" })
}

func (p *Pod) containerFindings(c *Container, now time.Time) []Finding {
	findings := withoutNothing(p.stopped(c, now), p.stall(c, now), c.steppedClock())
	for i := range findings {
		findings[i].Container, findings[i].Kind = c.Name, c.Kind
	}
	return findings
}

// stopped explains why a container is not running, or has had to be restarted.
func (p *Pod) stopped(c *Container, now time.Time) Finding {
	// After a kubelet restart a failing pull reads ContainerCreating for a while.
	stillPulling := c.Runs.Len() == 0 && c.lastPull() != nil
	if h := c.Waiting(); h != nil && (h.Blocked() || stillPulling) {
		return c.blocked(h)
	}
	if r := c.LastEnded(); r != nil && !c.recovered(r, now) {
		return p.death(c, r)
	}
	return nothing
}

func (c *Container) steppedClock() Finding {
	if r := c.LastEnded(); r != nil && r.ClockStepped() {
		return found(clockStep, usual, Facts{})
	}
	return nothing
}

func (c *Container) blocked(h *Hold) Finding {
	switch {
	case h.PullFailing() || !h.Blocked():
		message := h.Message
		if pull := c.lastPull(); pull != nil {
			message = pull.Message
		}
		return found(imagePull, usual, Facts{Names: c.Spec.Image, Message: rootError(message)})
	case namesMissingConfig(h.Message):
		return found(missingConfig, usual, Facts{Message: h.Message})
	}
	return found(createError, usual, Facts{Reason: h.Reason, Message: h.Message})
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

func (p *Pod) endingOf(c *Container, r *Run) Ending {
	e := Ending{Exited: r.Exited, ExitCode: r.ExitCode, Limit: r.Spec.MemoryLimit(), LimitNow: c.specs.current.MemoryLimit()}
	e.Ran, e.Timed = r.Ran(r.To)
	if r.Cause == Unknown {
		e.Suspect = c.killer(p)
	}
	return e
}

// death explains the latest run to have ended.
func (p *Pod) death(c *Container, r *Run) Finding {
	facts := Facts{Ending: p.endingOf(c, r)}
	switch r.Cause {
	case OOM:
		facts.Times = r.sum.oom
		return found(outOfMemory, usual, facts)
	case StartError:
		if !r.NeverStarted() {
			return found(startError, byHook, facts)
		}
		facts.Message = startFailure(r.Message)
		return found(startError, usual, facts)
	case Liveness, Startup:
		facts.Probe, facts.Times = string(r.Cause), r.sum.probed
		facts.Message = rootError(probeOutput(p.probeFailure(c.Name, probeName(r.Cause), r.To)))
		return found(probeKill, usual, facts)
	case Stopped:
		return p.stoppedByKubelet(c, r, facts)
	case Evicted, Deadline: // the pod's own finding says it
		return nothing
	case Unknown:
		if facts.Ending.Suspect != "" && r.Exited && r.sum.probed > 0 {
			return found(probeKill, suspected, facts)
		}
	case Exit, Completed:
	}
	return p.exited(c, r, facts)
}

func (p *Pod) stoppedByKubelet(c *Container, r *Run, facts Facts) Finding {
	if p.killedAfterGrace(r) {
		facts.Duration = p.grace
		return found(graceKill, usual, facts)
	}
	if h := c.Waiting(); h != nil && h.Reason == "CrashLoopBackOff" && p.DeleteAsked.IsZero() {
		facts.Message = r.kill.why
		return found(CodeCrashLoop, byKubelet, facts)
	}
	return nothing
}

func (p *Pod) isOfAJob() bool {
	owner := metav1.GetControllerOfNoCopy(p.Object)
	return owner != nil && owner.Kind == "Job"
}

// exited explains a run that ended by itself or for no recorded reason.
func (p *Pod) exited(c *Container, r *Run, facts Facts) Finding {
	// A pod that ended in its first run was never restarted, whatever its policy says.
	retried := c.Running() || p.Restarts(c, r) && (!finished(p.Object) || r.Number > 0)
	restartedOnce := r.Number == 0 && c.Running()
	looping := retried && !restartedOnce && facts.Ending.Ran <= backOffReset
	outlook := final
	if retried || p.isOfAJob() { // which may try again
		outlook = usual
	}
	switch {
	case p.saved && c.Running() && c.ready: // the file does not say for how long it has been up since
		return nothing
	case r.Cause == Completed && (c.Kind == Init || !looping):
		return nothing
	case r.Cause == Completed:
		return found(exitZeroLoop, usual, facts)
	case p.Rerun(c, r):
		return found(initFailing, onRerun, facts)
	case c.Kind == Init:
		return found(initFailing, outlook, facts)
	case looping && r.Number > 0:
		return found(CodeCrashLoop, usual, facts)
	}
	return found(CodeFailed, outlook, facts)
}
