package diagnose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

var _ = register(rule[failedSandbox]{
	Code:      "sandbox-failure",
	Rank:      cannotStart + 3,
	Needs:     evidence.Columns | evidence.Events,
	Reasons:   sandboxReasons,
	Pod:       checkSandboxNotCreated,
	PodEvents: checkSandboxInEvents,
	Death:     checkSandboxDied,
	Words:     wordSandboxFailure,
})

type failedSandbox struct {
	// message is why it cannot be created. Without one, it has died some times, and stopped the container.
	message   string
	deaths    int
	container string
}

// sandboxWrapping is the kubelet's and gRPC's, before the runtime's own words (kuberuntime_manager.go, SyncPod).
var sandboxWrapping = regexp.MustCompile(`^Failed to create pod sandbox: (rpc error: code = \w+ desc = )?`)

var sandboxSigns = []sign{
	// The host-local plugin's allocator.go, and the AWS and Cilium plugins
	{
		phrases: []string{"no ip addresses available", "failed to assign an ip address", "range is full"},
		next:    advice("The node has no free IP address: widen its range, or run fewer pods on it."),
	},
}

func checkSandboxNotCreated(p *pod) *failedSandbox {
	e := p.setupFailure()
	if e == nil || !slices.Contains(sandboxReasons, e.Reason) || mentions(e.Message, limitTooLow) {
		return nil
	}
	return &failedSandbox{message: cmp.Or(sandboxWrapping.ReplaceAllString(e.Message, ""), e.Reason)}
}

func checkSandboxInEvents(p *pod) *failedSandbox {
	if e, started := p.LastEvent("SandboxChanged"), p.LastEvent("Started"); e != nil && e.Count > 2 && started != nil {
		return &failedSandbox{deaths: e.Count, container: started.Container}
	}
	return checkSandboxNotCreated(p)
}

// checkSandboxDied is for a run that the kubelet stopped because the sandbox around it had died.
func checkSandboxDied(d death) *failedSandbox {
	e, r := d.pod.LastEvent("SandboxChanged"), d.run
	if e == nil || !d.pod.DeleteAsked.IsZero() || r.Reason == timeline.LostByRuntime {
		return nil
	}
	isNear := !e.Last.Before(r.To.Add(-patience)) && !e.First.After(r.To.Add(patience)) && !r.FirstSecond().After(e.Last)
	// A server exits 0 when it is told to stop. Of any other container, that is its work done.
	stoppedCleanly := r.Cause == timeline.Completed && d.pod.Restarts(d.Container, r)
	if wasStopped := r.Cause == timeline.Stopped || r.Cause == timeline.Unknown || stoppedCleanly; !isNear || !wasStopped {
		return nil
	}
	return &failedSandbox{deaths: e.Count, container: d.Name}
}

func wordSandboxFailure(f failedSandbox) Finding {
	if f.message != "" {
		return Finding{
			Summary: human.Because("The pod's sandbox cannot be created", f.message), Message: f.message,
			Next: cmp.Or(firstShown(sandboxSigns, f.message).next, advice("Check the node's runtime and network plugin.")),
		}
	}
	stopped := cmp.Or(f.container, "its containers")
	return Finding{
		Summary:   fmt.Sprintf("The pod's sandbox died and was created again%s, which stops %s.", times(f.deaths), stopped),
		Next:      advice("Check the node's runtime, and that its cgroup driver is the kubelet's; the program is not at fault."),
		Container: f.container,
	}
}
