package timeline

import (
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtimeline/watch/evidence"
)

// recovered reports whether the run after r has outlasted the trouble: it has been up for a while and
// twice as long as any of the last few, or long enough to reset the back-off.
func (c *Container) recovered(r *Run, now time.Time) bool {
	const lastFew = 3
	if !c.Running() {
		return false
	}
	least := recovery
	// Being ready says nothing of a liveness probe.
	mayBeAKill := r.Cause.ByProbe() || r.Cause == Unknown && c.Spec.LivenessProbe != nil
	if c.Ready && r.Cause != Completed && !mayBeAKill {
		least = readyRecovery
	}
	for _, earlier := range c.Runs.From(c.Runs.Len() - 1 - lastFew) {
		if ran, _ := earlier.Ran(now); earlier.Ended {
			least = max(least, 2*ran)
		}
	}
	up, _ := c.Runs.Last().Ran(now)
	return up >= min(least, BackOffReset)
}

// sameAge counts the runs up to r that died alike within a sixth of its age, if there are enough to be no accident.
func (c *Container) sameAge(r *Run) (runs int) {
	const youngest, enough = 10 * time.Second, 3
	age, _ := r.Ran(r.To)
	for i := c.Runs.Len() - 1; i >= max(c.Runs.Len()-RecentRuns, 0) && age >= youngest; i-- {
		other := c.Runs.At(i)
		if other.Number > r.Number {
			continue
		}
		if ran, _ := other.Ran(r.To); !other.DiedLike(r) || (ran-age).Abs() > age/6 {
			break
		}
		runs++
	}
	if isALeak := r.Cause == OOM && runs == enough-1; runs < enough && !isALeak {
		return 0
	}
	return runs
}

// sandboxEnded reports whether the kubelet stopped a run because the sandbox around it had died.
func (p *Pod) sandboxEnded(c *Container, r *Run) bool {
	e := p.LastEvent("SandboxChanged")
	if e == nil || !p.DeleteAsked.IsZero() || r.Reason == LostByRuntime {
		return false
	}
	isNear := !e.Last.Before(r.To.Add(-patience)) && !e.First.After(r.To.Add(patience))
	// A server exits 0 when it is told to stop. Of any other container, that is its work done.
	stoppedCleanly := r.Cause == Completed && p.Restarts(c, r)
	return isNear && !r.FirstSecond().After(e.Last) && (r.Cause == Stopped || r.Cause == Unknown || stoppedCleanly)
}

func (p *Pod) endingOf(c *Container, r *Run) Ending {
	e := Ending{Exited: r.Exited, ExitCode: r.ExitCode, Limit: r.Spec.MemoryLimit(), LimitNow: c.specs.current.MemoryLimit()}
	e.Ran, e.Timed = r.Ran(r.To)
	if r.Cause == Unknown {
		e.Suspect = c.Killer(p)
	}
	return e
}

// death explains the latest run to have ended.
func (p *Pod) death(c *Container, r *Run, now time.Time) Finding {
	quoted := c.Quotable(r)
	hasLog := quoted.Log.HasItsEnd() || quoted.Fatal.Text != ""
	facts := Facts{
		Ending: p.endingOf(c, r), FatalLine: quoted.Fatal.Text, Likeness: quoted.Likeness, HasLog: hasLog,
		Alike: r.Totals.Alike, Uncounted: r.Totals.Skipped > 0, SameAge: c.sameAge(r),
	}
	if !hasLog && r.Crashed() {
		facts.FatalLine = c.LaterFatalLine(p, r)
		facts.OfALaterRun = facts.FatalLine != ""
	}
	switch {
	case p.sandboxEnded(c, r):
		return found(sandboxFailure, recreated, Facts{Times: p.LastEvent("SandboxChanged").Count})
	case r.Reason == LostByRuntime && p.Object.Status.Reason == "":
		return found(runtimeLost, usual, Facts{})
	}
	return p.deathByCause(c, r, now, facts)
}

func (p *Pod) deathByCause(c *Container, r *Run, now time.Time, facts Facts) Finding {
	switch r.Cause {
	case OOM:
		facts.Times, facts.Memory = r.Totals.OOMKills, p.memoryOf(c, r, now)
		if c.Running() {
			facts.Growing = p.memoryOf(c, c.Runs.Last(), now)
		}
		return found(outOfMemory, usual, facts)
	case StartError:
		if !r.NeverStarted() {
			return found(startError, byHook, facts)
		}
		if mentions(r.Message, limitTooLow) {
			facts.Ending.Exited = false
			return found(outOfMemory, usual, facts)
		}
		facts.Message = startFailure(r.Message)
		return found(startError, usual, facts)
	case Liveness, Startup:
		facts.Probe, facts.Times = string(r.Cause), r.Totals.ProbeKills
		c.explainProbe(r, probeOutput(p.ProbeFailure(c.Name, probeName(r.Cause), r.To)), &facts)
		return found(probeKill, usual, facts)
	case Stopped:
		return p.stoppedByKubelet(c, r, facts)
	case Evicted, Deadline: // the pod's own finding says it
		return nothing
	case Unknown, Exit, Completed:
	}
	if r.Cause == Unknown && facts.Ending.Suspect != "" && r.Exited && r.Totals.ProbeKills > 0 {
		return found(probeKill, suspected, facts)
	}
	if kills, probe := p.unplacedKills(c, r); kills != nil {
		facts.Probe, facts.Times = string(probe), kills.Count
		c.explainProbe(p.firstKilledRun(c, kills, probe), probeOutput(p.ProbeFailure(c.Name, probeName(probe), r.To)), &facts)
		return found(probeKill, usual, facts)
	}
	return p.endedByItself(c, r, now, facts)
}

// unplacedKills returns the event of a probe's kills, if none of its dated occurrences fell in r and yet r was most likely one of them:
// it ended as a kill does, or the count takes in every run. The kubelet's rate limit drops the rest after about six restarts.
func (p *Pod) unplacedKills(c *Container, r *Run) (_ *Event, probe Cause) {
	for _, probe := range []Cause{Liveness, Startup} {
		e := p.lastOf(c.Name, func(e *Event) bool {
			return e.Reason == "Killing" && strings.Contains(e.Message, "failed "+string(probe))
		})
		if e == nil || !r.Exited || e.First.After(r.To) || r.Totals.Skipped == 0 {
			continue
		}
		countsEveryRun := e.Count > c.Runs.Last().Number
		isOfThisLoop := (r.Cause == Unknown || r.LooksStopped()) && r.To.Sub(e.Last) < 2*BackOffReset
		if (countsEveryRun || isOfThisLoop) && c.ranLongEnoughFor(probe, r) {
			return e, probe
		}
	}
	return nil, ""
}

func (c *Container) ranLongEnoughFor(probe Cause, r *Run) bool {
	spec := probeOf(c.Spec, string(probe))
	ran, isTimed := r.Ran(r.To)
	if spec == nil || !isTimed {
		return true
	}
	s := probeSettings(c.Spec, spec)
	return ran >= s.Allows()-s.Period-Rounding
}

// firstKilledRun stands for the container's first run, as far as the events date its start and its kill.
func (p *Pod) firstKilledRun(c *Container, kills *Event, probe Cause) *Run {
	r := &Run{ID: "the first", Cause: probe, Kill: Kill{At: kills.First}}
	if started := p.lastOf(c.Name, hasReason("Started")); started != nil {
		r.Started = started.First
	}
	return r
}

func (p *Pod) endedByItself(c *Container, r *Run, now time.Time, facts Facts) Finding {
	if c.Running() {
		facts.Duration, _ = c.Runs.Last().Ran(now)
	}
	switch rule := c.RestartRuleFor(r); {
	case p.Lacks(evidence.Timing) && c.Running() && c.Ready: // the file does not say for how long it has been up since
		return nothing
	case rule != nil && rule.Action == corev1.ContainerRestartRuleActionRestartAllContainers:
		return found(CodeFailed, byRule, facts)
	}
	return p.exited(c, r, facts)
}

// limitTooLow is what a runtime says when the limit leaves it no room to start the process.
var limitTooLow = []string{"container init was OOM-killed", "memory limit too low"}

func (p *Pod) stoppedByKubelet(c *Container, r *Run, facts Facts) Finding {
	if p.KilledAfterGrace(r) {
		facts.Duration = p.Grace
		if d, _ := p.Deletion(c); d.HasPreStop {
			facts.Hook = max(d.Signalled.Sub(d.From), 0)
			return found(graceKill, byHook, facts)
		}
		return found(graceKill, usual, facts)
	}
	if h := c.Waiting(); h != nil && h.Reason == "CrashLoopBackOff" && p.DeleteAsked.IsZero() {
		facts.Message = r.Kill.Why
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
	looping := retried && !restartedOnce && facts.Ending.Ran <= BackOffReset
	outlook := final
	if retried || p.isOfAJob() { // which may try again
		outlook = usual
	}
	switch {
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
