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
	// Summary is one sentence, and Next is the step to take.
	Summary, Next string
}

// Findings returns what is wrong with the pod as of now, the worst first. A
// healthy pod has none. Ephemeral containers never count.
func (p *Pod) Findings(now time.Time) []Finding {
	now = p.End(now)
	found := p.podFindings(now)
	for _, c := range p.Containers {
		if c.Kind != Ephemeral {
			found = append(found, p.containerFindings(c, now)...)
		}
	}
	slices.SortStableFunc(found, func(a, b Finding) int {
		return cmp.Compare(slices.Index(codes, a.Code), slices.Index(codes, b.Code))
	})
	return found
}
