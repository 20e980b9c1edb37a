package timeline

import (
	"cmp"
	"slices"
	"time"
)

// Code names a kind of finding in the JSON report.
type Code string

// The codes.
const (
	nodeLost       Code = "node-lost"
	evicted        Code = "evicted"
	deadline       Code = "deadline"
	refused        Code = "refused"
	unschedulable  Code = "unschedulable"
	gated          Code = "gated"
	missingConfig  Code = "missing-config"
	mountFailure   Code = "mount-failure"
	sandboxFailure Code = "sandbox-failure"
	imagePull      Code = "image-pull"
	createError    Code = "create-error"
	startError     Code = "start-error"
	outOfMemory    Code = "oom"
	probeKill      Code = "probe-kill"
	initFailing    Code = "init-failing"
	crashLoop      Code = "crash-loop"
	exitZeroLoop   Code = "exit-0-loop"
	failed         Code = "failed"
	graceKill      Code = "grace-kill"
	finalizer      Code = "finalizer"
	initBlocking   Code = "init-blocking"
	flapping       Code = "flapping"
	neverReady     Code = "never-ready"
	notReady       Code = "not-ready"
	initRerun      Code = "init-rerun"
	clockStep      Code = "clock-step"
)

// codes lists every code, the worst first.
var codes = []Code{
	nodeLost, finalizer, evicted, deadline, refused, unschedulable, gated, missingConfig, mountFailure, sandboxFailure,
	imagePull, createError, startError, outOfMemory, probeKill, initFailing, crashLoop, exitZeroLoop, failed,
	graceKill, initBlocking, flapping, neverReady, notReady, initRerun, clockStep,
}

// Finding is something wrong with a pod.
type Finding struct {
	Code      Code
	Container string // empty when it concerns the whole pod
	Facts
	// Summary is one sentence, and Next is the step to take. Both are made from the rest.
	Summary, Next string

	form form
}

// Facts are what a finding rests on. Those that do not apply to it are zero.
type Facts struct {
	// Kind is the container's.
	Kind Kind
	// Ending is how the run in question ended, and Times how often the same has happened.
	Ending Ending
	Times  int
	// Duration is how long it has lasted or, for a deadline or a grace period, how long was allowed.
	Duration time.Duration
	// Probe is the one that fails: "liveness", "readiness" or "startup".
	Probe string
	// Names are those of what is at fault: a node, an image, a volume, gates or finalizers.
	Names string
	// Reason and Message are in the cluster's words.
	Reason, Message string
	Request         Request
}

// Ending is how a run ended.
type Ending struct {
	Exited   bool
	ExitCode int32
	// Ran holds only with Timed.
	Ran   time.Duration
	Timed bool
	// Limit is the memory limit that it ran under, and LimitNow the one in the spec.
	Limit, LimitNow MemoryLimit
	// Suspect is what in the spec may have had it killed, when no cause is recorded.
	Suspect string
}

// Request is a pod's effective request for the resource that no node has enough of.
type Request struct {
	Resource, Quantity string
	SetBy              Setter
	// Sharers is the number of containers whose requests add up to it.
	Sharers int
}

// Setter is what decides a pod's effective request.
type Setter int

// The setters.
const (
	PodOverhead Setter = iota
	PodResources
	InitContainer
	AppContainers
)

// Findings returns what is wrong with the pod as of now, the worst first. A
// healthy pod has none. Ephemeral containers never count.
func (p *Pod) Findings(now time.Time) []Finding {
	now = p.End(now)
	all := p.podFindings(now)
	for _, c := range p.Containers {
		if c.Kind != Ephemeral {
			all = append(all, p.containerFindings(c, now)...)
		}
	}
	for i := range all {
		all[i].Summary, all[i].Next = all[i].words()
	}
	slices.SortStableFunc(all, func(a, b Finding) int {
		return cmp.Compare(slices.Index(codes, a.Code), slices.Index(codes, b.Code))
	})
	return all
}
