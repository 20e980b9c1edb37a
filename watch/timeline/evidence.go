package timeline

import (
	"fmt"
	"strings"

	"podtimeline/watch/human"
)

// Evidence returns, as sentences, why run r of c is said to have ended as it did.
func (p *Pod) Evidence(c *Container, r *Run) []string {
	if !r.Ended {
		return nil
	}
	lines := []string{p.verdict(c, r)}
	if r.Cause.ByProbe() {
		if r.Kill.FromCount {
			lines = append(lines, "Its own event was not seen; the count on a later one includes it.")
		}
		if output := probeOutput(p.ProbeFailure(c.Name, probeName(r.Cause), r.Finished)); output != "" {
			lines = append(lines, "Probe output: "+output)
		}
	}
	switch {
	case r.Reason == StatusUnknown:
		lines = append(lines, "The kubelet lost the container. Its times are unknown, and the exit code 137 in the status is a placeholder.")
	case r.Reason == "OOMKilled" && r.Cause != OOM:
		lines = append(lines, "Its reason is OOMKilled because another process in it had been killed for memory.")
	case r.Reason == RestartingAll:
		lines = append(lines, "A restart rule restarted all the pod's containers.")
	case !r.Exited:
		lines = append(lines, "Its end was not seen, so the time and the exit code are unknown.")
	case r.ClockStepped():
		lines = append(lines, "It ends before it starts: the node's clock stepped, so its length is unknown.")
	}
	if p.Rerun(c, r) {
		lines = append(lines, "This is a rerun: the app had already started.")
	}
	if message := strings.TrimSpace(r.Message); message != "" {
		lines = append(lines, "Message: "+message)
	}
	return lines
}

func probeName(cause Cause) string {
	if cause == Startup {
		return "Startup"
	}
	return "Liveness"
}

func (p *Pod) verdict(c *Container, r *Run) string {
	exit := ""
	if r.Exited {
		exit = "; exit " + human.Exit(r.ExitCode)
	}
	switch r.Cause {
	case OOM:
		return fmt.Sprintf("Killed for using too much memory (%s)%s.", r.Spec.MemoryLimit(), exit)
	case Liveness, Startup:
		return fmt.Sprintf("Killed by the kubelet after its %s probe failed%s.", r.Cause, exit)
	case StartError:
		if !r.NeverStarted() {
			return "Killed by the kubelet after its postStart hook failed" + exit + "."
		}
		return "The runtime could not start the process."
	case Evicted:
		return human.Because("Stopped by the pod's eviction"+exit, p.EvictionMessage())
	case Deadline:
		return "Stopped at the pod's activeDeadlineSeconds" + exit + "."
	case Stopped:
		if p.KilledAfterGrace(r) {
			return "Still running when the grace period ended, so it was killed" + exit + "."
		}
		return human.Because("Stopped by the kubelet"+exit, r.Kill.Why)
	case Unknown:
		return p.doubt(c, r)
	case Exit, Completed:
	}
	if c.Spec.LivenessProbe != nil && r.LooksStopped() {
		return "Exited " + human.Exit(r.ExitCode) + ". No probe kill was seen, but events can be dropped or expire."
	}
	return "Exited " + human.Exit(r.ExitCode) + "."
}

// doubt says what may have ended a run whose cause is not recorded.
func (p *Pod) doubt(c *Container, r *Run) string {
	killer := c.Killer(p)
	switch {
	case !r.Exited:
		return "Ended for a reason that is not recorded."
	case r.Reason == LostByRuntime:
		return "The runtime lost track of it and reports exit " + human.Exit(r.ExitCode) + ", as it does after a node restart."
	case r.ExitCode != ExitKilled:
		return "Exited " + human.Exit(r.ExitCode) + ". A kill by " + killer + " is possible, but no event records one; events are rate-limited."
	case killer != "":
		return fmt.Sprintf(
			"SIGKILL (137) with no cause recorded. It may have been %s, or OOM (%s); neither is proven.",
			killer,
			r.Spec.MemoryLimit(),
		)
	}
	return fmt.Sprintf("SIGKILL (137) with no cause recorded. OOM is possible (%s) but not proven.", r.Spec.MemoryLimit())
}
