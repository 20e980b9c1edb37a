package diagnose

import (
	"fmt"
	"strings"

	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

// Account returns, as sentences, why run r of c is said to have ended as it did.
func Account(p *timeline.Pod, c *timeline.Container, r *timeline.Run) []string {
	if !r.Ended {
		return nil
	}
	lines := []string{causeWords(p, c, r)}
	if r.Cause.ByProbe() {
		if r.Kill.FromCount {
			lines = append(lines, "Its own event was not seen; the count on a later one includes it.")
		}
		if output := probeOutput(p.ProbeFailure(c.Name, string(r.Cause), r.Finished)); output != "" {
			lines = append(lines, "Probe output: "+output)
		}
	}
	switch {
	case r.Reason == timeline.StatusUnknown:
		lines = append(lines, "The kubelet lost the container. Its times are unknown, and the exit code 137 in the status is a placeholder.")
	case r.Reason == "OOMKilled" && r.Cause != timeline.OOM:
		lines = append(lines, "Its reason is OOMKilled because another process in it had been killed for memory.")
	case r.Reason == timeline.RestartingAll:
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

func causeWords(p *timeline.Pod, c *timeline.Container, r *timeline.Run) string {
	exit := ""
	if r.Exited {
		exit = "; exit " + human.Exit(r.ExitCode)
	}
	switch r.Cause {
	case timeline.OOM:
		return fmt.Sprintf("Killed for using too much memory (%s)%s.", r.Spec.MemoryLimit(), exit)
	case timeline.Liveness, timeline.Startup:
		return fmt.Sprintf("Killed by the kubelet after its %s probe failed%s.", r.Cause, exit)
	case timeline.StartError:
		if !r.NeverStarted() {
			return "Killed by the kubelet after its postStart hook failed" + exit + "."
		}
		return "The runtime could not start the process."
	case timeline.Evicted:
		return human.Because("Stopped by the pod's eviction"+exit, p.EvictionMessage())
	case timeline.Deadline:
		return "Stopped at the pod's activeDeadlineSeconds" + exit + "."
	case timeline.Stopped:
		if p.KilledAfterGrace(r) {
			return "Still running when the grace period ended, so it was killed" + exit + "."
		}
		return human.Because("Stopped by the kubelet"+exit, r.Kill.Why)
	case timeline.Unknown:
		return suspicionWords(p, c, r)
	case timeline.Exit, timeline.Completed:
	}
	if c.Spec.LivenessProbe != nil && r.LooksStopped() {
		return "Exited " + human.Exit(r.ExitCode) + ". No probe kill was seen, but events can be dropped or expire."
	}
	return "Exited " + human.Exit(r.ExitCode) + "."
}

// suspicionWords says what may have ended a run whose cause is not recorded.
func suspicionWords(p *timeline.Pod, c *timeline.Container, r *timeline.Run) string {
	killer := c.Killer(p)
	switch {
	case !r.Exited:
		return "Ended for a reason that is not recorded."
	case r.Reason == timeline.LostByRuntime:
		return "The runtime lost track of it and reports exit " + human.Exit(r.ExitCode) + ", as it does after a node restart."
	case r.ExitCode != timeline.ExitKilled:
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
