package timeline

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Cause is why a run ended. It is empty while the run goes on.
type Cause string

// The causes, as the JSON report names them.
const (
	Exit       Cause = "exit"
	Completed  Cause = "completed"
	OOM        Cause = "oom"
	Liveness   Cause = "liveness"
	Startup    Cause = "startup"
	StartError Cause = "start-error"
	Evicted    Cause = "evicted"
	Deadline   Cause = "deadline"
	Stopped    Cause = "stopped"
	Unknown    Cause = "unknown"
)

// Exit codes and reasons that the kubelet and the runtimes give.
const (
	ExitKilled     = 128 + 9
	exitTerminated = 128 + 15
	hookFailed     = "FailedPostStartHook"
	hookError      = "PostStartHookError"
	RestartingAll  = "RestartingAllContainers"
	// LostByRuntime is the reason that a runtime gives a container that it finds gone when it starts.
	LostByRuntime = "Unknown"
)

// ByProbe reports whether a probe had the run killed.
func (c Cause) ByProbe() bool { return c == Liveness || c == Startup }

// Kill is one occurrence of a Killing event.
type Kill struct {
	At        time.Time
	cause     Cause
	count     int // the event's count at this occurrence
	Why       string
	FromCount bool // no event dates this kill; a later count shows it
}

func (c *Container) addKill(e Event) {
	k := Kill{At: e.Last, cause: Stopped, count: e.Count, Why: e.Message}
	switch {
	case e.Reason == hookFailed || strings.Contains(e.Message, hookFailed):
		k.cause = StartError
	case strings.Contains(e.Message, "failed liveness probe"):
		k.cause = Liveness
	case strings.Contains(e.Message, "failed startup probe"):
		k.cause = Startup
	}
	if c.kills = append(c.kills, k); len(c.kills) > 2*RecentRuns {
		c.kills = slices.Delete(c.kills, 0, 1)
	}
}

// observeHookError takes from the status what the hook's event says, which may have expired.
func (c *Container) observeHookError(waiting *corev1.ContainerStateWaiting) {
	if r := c.Runs.Last(); waiting != nil && waiting.Reason == hookError && r != nil && r.Kill.cause != StartError {
		c.Runs.editLast().Kill = Kill{At: r.Finished, cause: StartError, Why: waiting.Message}
	}
}

// assignKills gives each run from index first on the Killing event that fell in it.
func (c *Container) assignKills(first int) {
	if len(c.kills) == 0 {
		return
	}
	for i, r := range c.Runs.From(first) {
		if !r.Kill.At.IsZero() || r.Started.IsZero() {
			continue
		}
		prev := c.Runs.At(i - 1)
		for _, k := range c.kills {
			// A kill and the restart after it can share a second: it is the earlier run's.
			mine := k.At.After(r.Started) || k.At.Equal(r.Started) && (prev == nil || !prev.Kill.At.Equal(k.At) && !prev.Finished.IsZero())
			if mine && r.Ended && !k.At.After(r.Finished) {
				c.Runs.edit(i).Kill = k
				c.deduceKills(first, i)
				break
			}
		}
	}
}

// deduceKills covers events that the kubelet's rate limit dropped. They still
// raise the next one's count, so when the count rose once per run, the probe
// killed every run between.
func (c *Container) deduceKills(first, i int) {
	r := c.Runs.At(i)
	j, number, kills := i-1, -1, 0
	for ; j >= max(first-RecentRuns, 0); j-- {
		if old := c.Runs.At(j); old.Kill.cause == r.Kill.cause && !old.Kill.FromCount {
			number, kills = old.Number, old.Kill.count
			break
		}
	}
	if !r.Kill.cause.ByProbe() || r.Kill.count-kills != r.Number-number {
		return
	}
	for j = max(j+1, first); j < i; j++ {
		c.Runs.edit(j).Kill = Kill{cause: r.Kill.cause, FromCount: true}
	}
}

func (c *Container) causeOf(p *Pod, i int) Cause {
	r := c.Runs.At(i)
	switch {
	case !r.Ended:
		return ""
	// A runtime gives this reason if any process was ever killed for memory, whatever ended the main one.
	case r.Reason == "OOMKilled" && (r.ExitCode == ExitKilled || r.Kill.cause == ""):
		return OOM
	case r.Reason == "StartError" || r.Reason == "ContainerCannotRun":
		return StartError
	case r.Kill.cause.ByProbe(), r.Kill.cause == StartError:
		return r.Kill.cause
	}
	if isLast := i == c.Runs.Len()-1; isLast {
		if cause := c.endedWithPod(p, r); cause != "" {
			return cause
		}
	}
	switch {
	case r.Kill.cause == Stopped, r.Reason == RestartingAll:
		return Stopped
	case !r.Exited, r.Reason == LostByRuntime, r.ExitCode == ExitKilled, c.killSuspected(p, i):
		return Unknown
	case r.ExitCode == 0:
		return Completed
	}
	return Exit
}

// endedWithPod returns the cause that a container's last run has if the pod's own end stopped it.
func (c *Container) endedWithPod(p *Pod, r *Run) Cause {
	stoppedByDeletion := !p.DeleteAsked.IsZero() && r.outlived(p.DeleteAsked)
	vanishedWithPod := p.Deleted() && r.Reason == "" && !r.Exited
	switch {
	case p.Evicted() && r.outlived(p.evictedAt()):
		return Evicted
	case p.Object.Status.Reason == "DeadlineExceeded" && r.outlived(p.deadline()):
		return Deadline
	case p.NodeShutDown() && r.LooksStopped(), stoppedByDeletion, vanishedWithPod, c.Kind == Sidecar && r.outlivedApps(p):
		return Stopped
	}
	return ""
}

// outlived reports whether the run was still going when the pod was told to stop.
// When that time is unknown, only a signal's exit code says so.
func (r *Run) outlived(stop time.Time) bool {
	switch {
	case r.Finished.IsZero():
		return !r.Exited
	case stop.IsZero():
		return r.ExitCode == ExitKilled || r.ExitCode == exitTerminated
	case r.Finished.Equal(stop.Truncate(time.Second)):
		// Within one second the order is lost. An ordinary failure is the container's own.
		return r.LooksStopped() && r.seenEnd.After(stop)
	}
	return r.Finished.After(stop)
}

// LooksStopped reports whether its exit code is one that a process gives when it is told to stop.
func (r *Run) LooksStopped() bool {
	return r.ExitCode == 0 || r.ExitCode == ExitKilled || r.ExitCode == exitTerminated
}

// outlivedApps reports whether a sidecar's run lasted until the pod's work was over.
func (r *Run) outlivedApps(p *Pod) bool {
	var over time.Time
	for _, s := range p.Object.Status.ContainerStatuses {
		if s.State.Terminated != nil {
			over = latest(over, Known(s.State.Terminated.FinishedAt.Time))
		}
	}
	return finished(p.Object) && r.outlived(over)
}

func (p *Pod) hookHasFailed(c *Container) bool {
	e := p.LastEvent(hookFailed)
	return e != nil && e.Container == c.Name
}

// Killer names what in the spec could have had the container killed, or nothing.
func (c *Container) Killer(p *Pod) string {
	switch {
	case p.hookHasFailed(c):
		return "its postStart hook"
	case c.Spec.LivenessProbe != nil:
		return "its liveness probe"
	case c.Spec.StartupProbe != nil:
		return "its startup probe"
	}
	return ""
}

// killSuspected reports whether run i may be a kill whose event was dropped.
func (c *Container) killSuspected(p *Pod, i int) bool {
	r, prev := c.Runs.At(i), c.Runs.At(i-1)
	if c.Killer(p) == "" {
		return false
	}
	if p.hookHasFailed(c) && r.LooksStopped() {
		return true
	}
	if prev != nil && prev.Totals.ProbeKills > 0 && (r.LooksStopped() || prev.ExitCode == r.ExitCode && prev.Cause != Exit) {
		return true
	}
	return r.LooksStopped() && !r.Finished.IsZero() && p.ProbeFailure(c.Name, string(Liveness), r.Finished) != nil
}

// NodeShutDown reads what the kubelet's shutdown manager writes (nodeshutdown_manager.go).
func (p *Pod) NodeShutDown() bool {
	status := p.Object.Status
	isStated := status.Reason == "NodeShutdown" || status.Reason == "Shutdown"
	return isStated || strings.Contains(status.Message+condition(p.Object, corev1.DisruptionTarget).Message, "node shutdown")
}

// Evicted reports whether the kubelet, the scheduler or the eviction API ended the pod.
func (p *Pod) Evicted() bool {
	isDisrupted := isTrue(p.Object, corev1.DisruptionTarget) && !p.NodeShutDown()
	return p.Object.Status.Reason == "Evicted" || isDisrupted || p.LastEvent("Evicted") != nil
}

func (p *Pod) evictedAt() time.Time {
	if e := p.LastEvent("Evicted", "Preempted"); e != nil {
		return e.First
	}
	// The kubelet adds its own condition only once the containers have stopped.
	if c := condition(p.Object, corev1.DisruptionTarget); c.Reason != corev1.PodReasonTerminationByKubelet {
		return Known(c.LastTransitionTime.Time)
	}
	return time.Time{}
}

func (p *Pod) deadline() time.Time {
	start, seconds := p.Object.Status.StartTime, p.Object.Spec.ActiveDeadlineSeconds
	if start == nil || seconds == nil {
		return time.Time{}
	}
	return Known(start.Add(time.Duration(*seconds) * time.Second))
}

// EvictionMessage returns why it was evicted, in the cluster's words.
func (p *Pod) EvictionMessage() string {
	message := cmp.Or(p.Object.Status.Message, condition(p.Object, corev1.DisruptionTarget).Message)
	if e := p.LastEvent("Evicted", "Preempted"); e != nil {
		return cmp.Or(message, e.Message)
	}
	return message
}

// KilledAfterGrace reports whether a run was still going when the grace period of the pod's deletion ended.
func (p *Pod) KilledAfterGrace(r *Run) bool {
	return r.Cause == Stopped && r.ExitCode == ExitKilled && p.Grace > 0 &&
		r.Finished.Sub(p.DeleteAsked) >= p.Grace-Rounding/2
}

// Rerun reports whether r is a run of an init container that began after an app had started.
func (p *Pod) Rerun(c *Container, r *Run) bool {
	if p.RestartedAll { // which is meant to run them again
		return false
	}
	for _, app := range p.Containers {
		first := app.Runs.At(0)
		appRanBefore := app.Kind == App && first != nil && !first.Started.IsZero() && r.Started.After(first.Started)
		if c.Kind == Init && appRanBefore {
			return true
		}
	}
	return false
}
