package timeline

import (
	"fmt"
	"strings"
	"time"

	"podtimeline/watch/human"
)

// probeWords gives the probe's output last, since it can be long.
func (f Finding) probeWords(lead string) (summary, next string) {
	s := f.Settings
	switch f.Detail {
	case wrongPort:
		next = "Point the probe at the port that it listens on."
		if s.Declared == "" {
			return lead + fmt.Sprintf(": it names port %s, which the container does not declare.", s.Port), next
		}
		return human.Because(lead+fmt.Sprintf(", which tries port %s where the container declares %s", s.Port, s.Declared), f.Message), next
	case wrongProtocol:
		return human.Because(lead+", which speaks the wrong protocol for port "+s.Port, f.Message),
			"Match the probe's type and scheme to the port: httpGet, HTTPS, grpc or tcpSocket."
	case tooEarly:
		lead += " about " + human.Duration(s.Allows()) + " after each start"
		remedy := "raise the failureThreshold"
		if !s.HasStartupProbe {
			lead, remedy = lead+"; it has no startupProbe", "add a startupProbe"
		}
		return lead + ". Nothing was listening on port " + s.Port + ".", "If that is its port and it is only slow, " + remedy + ". " + s.sum()
	case timesOut:
		return human.Because(lead+", which got no answer in "+human.Duration(s.Timeout), f.Message), "Raise its timeoutSeconds, or find what makes it slow."
	}
	if f.Code != probeKill {
		return human.Because(lead, f.Message), checkReadiness
	}
	if s.Period == 0 {
		return human.Because(lead, f.Message), checkProbe
	}
	return human.Because(lead, f.Message), "Check what the probe tests. " + s.sum()
}

func (s ProbeSettings) sum() string {
	tries := fmt.Sprintf("%d × %s", s.Threshold, human.Duration(s.Period))
	if s.Delay > 0 {
		tries = human.Duration(s.Delay) + " delay + " + tries
	}
	return "It allows " + tries + "."
}

// words says what the samples of a run that was killed show, or nothing.
func (m Memory) words(e Ending) string {
	const sampledFrom = 40 * time.Second // metrics-server's first point comes 10 to 40 s into a run
	switch {
	case m.Growth > 0:
		return fmt.Sprintf(" It had grown steadily, by %s a minute.", human.Bytes(m.Growth))
	case m.Samples > 0 && m.Last < m.Limit/2:
		return fmt.Sprintf(" Its last sample, %s earlier, was only %s.", human.Duration(m.Age), human.Bytes(m.Last))
	case m.Samples > 0:
		return fmt.Sprintf(" Its last sample, %s earlier, was %s.", human.Duration(m.Age), human.Bytes(m.Last))
	case m.Sampled && e.Timed && e.Ran < sampledFrom:
		return " It was too short-lived to be sampled."
	}
	return ""
}

func (m Memory) outlook() string {
	left, _ := m.TimeLeft()
	when := "in about " + human.Duration(left)
	if left < 5*time.Second {
		when = "about now"
	}
	return fmt.Sprintf("%s of %s as of %s ago, and at %s a minute reaches its limit %s",
		human.Bytes(m.Last), human.Bytes(m.Limit), human.Duration(m.Age), human.Bytes(m.Growth), when)
}

const findTheLeak = "Find what grows; a higher limit only puts the kill off."

func (f Finding) memoryWords() (summary, next string) {
	switch f.Code {
	case memoryUnit:
		number := strings.TrimRight(f.Names, "mkKi")
		return f.says("has a memory limit of %s, which is %s: too little to start in.", f.Names, human.Bytes(f.Memory.Limit)),
			"If " + number + "Mi was meant, write that: m is thousandths of a byte."
	case memoryGrowth:
		summary = f.says("grows steadily: it has %s.", f.Memory.outlook())
		if f.Times > 0 {
			summary += " It has been killed for memory " + human.Plural(f.Times, "time") + "."
		}
		return summary, findTheLeak
	default:
		return f.oomWords()
	}
}

func (f Finding) oomWords() (summary, next string) {
	if f.form == byLimit {
		return human.Because("The pod's memory limit leaves no room for its sandbox", f.Message), "Raise the memory limit."
	}
	e, next := f.Ending, "Raise the memory limit, or find what grows."
	summary = f.says("was killed for using too much memory (%s)%s.", e.Limit, times(f.Times))
	if e.Exited && e.ExitCode != ExitKilled {
		summary = f.says("exited %s after a process in it was killed for memory (%s)%s.", human.Exit(e.ExitCode), e.Limit, times(f.Times))
	}
	summary += f.Memory.words(e) + f.sameAgeWords()
	if _, known := f.Growing.TimeLeft(); known {
		summary += " This run has " + f.Growing.outlook() + "."
	}
	switch {
	case e.Limit.Known && e.Limit != e.LimitNow:
		next = "That has changed since (now " + e.LimitNow.String() + "): watch the next run."
	case f.Memory.Growth > 0:
		next = findTheLeak
	}
	return summary, next
}

func (f Finding) sameAgeWords() string {
	if f.SameAge == 0 {
		return ""
	}
	return fmt.Sprintf(" Its last %d runs each died about %s after starting.", f.SameAge, human.Duration(f.Ending.Ran))
}

var pullSteps = map[string]string{
	"not-found":    "Check the image's name and tag, and that it was pushed.",
	"denied":       "Give the pod imagePullSecrets that may read it, and check its name.",
	"unreachable":  "Check the registry's name, and the node's DNS, network and certificates.",
	RateLimited:    "Sign in to the registry or use a mirror; the kubelet keeps trying.",
	"platform":     "Build it for the node's platform, or choose another node.",
	"signature":    "Sign the image, or change the node's policy.",
	"invalid-name": "Fix the image's name.",
	"":             "Check the image's name and tag, the pull secret and the node's network.",
}

var schedulingSteps = map[string]string{
	"cordoned":     "Uncordon a node that it can use.",
	"taint":        "Add a toleration, or take the taint off a node.",
	ByNodeLabels:   "Fix its nodeSelector, or label a node to match.",
	ByAffinity:     "Fix its required nodeAffinity, or label a node to match.",
	"port":         "Drop its hostPort, or free that port on a node.",
	"resource":     "Add a node with room.",
	ByVolume:       "Check its claims: kubectl describe pvc",
	"topology":     "Loosen its topologySpreadConstraints, or add a node where one is lacking.",
	"pod-affinity": "Loosen its required pod affinity or anti-affinity, or add a node.",
}

// stuckWords are for what is nobody's crash.
func (f Finding) stuckWords() (summary, next string) {
	switch f.Code {
	case nodeShutdown:
		return human.Because("Its node shut down, which ended the pod", f.Message), "Check why the node went down; the program is not at fault."
	case notScheduled:
		return fmt.Sprintf("No scheduler has looked at the pod; it asks for %s.", f.Names), "Check that it runs, and the pod's schedulerName."
	case runtimeLost:
		return f.says("was lost by its node's runtime, as after a restart of the node."), "Check the node; the program is not at fault."
	case workDone:
		return "Its work is done, but " + f.Names + " goes on running and keeps the pod from finishing.",
			"Make it a native sidecar: an init container with restartPolicy Always."
	case resizing:
		return human.Because(f.says("has yet to be resized (%s): %s", f.Reason, f.Names), f.Message), "Check the node's room, and its kubelet's log."
	case stalled:
		return human.Because("Start-up is held up by "+f.Reason, f.Message), "Fix what the warning names; the kubelet keeps trying."
	default:
		return f.stuckDeletionWords()
	}
}

func (f Finding) stuckDeletionWords() (summary, next string) {
	lead := "Its deletion has not finished"
	if f.Duration > 0 {
		lead = "It is still there " + human.Duration(f.Duration) + " after its grace period"
	}
	next = "Check the kubelet and the runtime on node " + f.Names + "."
	switch {
	case f.Message != "":
		return human.Because(lead+", as the kubelet cannot stop it", f.Message), next
	case f.form == afterWork:
		return lead + ": its containers have stopped, and the kubelet has yet to release its volumes and sandbox.", next
	}
	return lead + ": the kubelet has not reported its containers stopped.", next
}
