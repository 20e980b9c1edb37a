package timeline

import (
	"cmp"
	"slices"
	"time"

	"podtimeline/watch/evidence"
)

// Code names a kind of finding in the JSON report.
type Code string

// The codes. Those that other packages treat apart are exported.
const (
	CodeNodeLost   Code = "node-lost"
	CodeEvicted    Code = "evicted"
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
	CodeCrashLoop  Code = "crash-loop"
	exitZeroLoop   Code = "exit-0-loop"
	CodeFailed     Code = "failed"
	graceKill      Code = "grace-kill"
	CodeFinalizer  Code = "finalizer"
	initBlocking   Code = "init-blocking"
	flapping       Code = "flapping"
	neverReady     Code = "never-ready"
	notReady       Code = "not-ready"
	initRerun      Code = "init-rerun"
	clockStep      Code = "clock-step"
	nodeShutdown   Code = "node-shutdown"
	deletionStuck  Code = "deletion-stuck"
	notScheduled   Code = "not-scheduled"
	memoryUnit     Code = "memory-unit"
	runtimeLost    Code = "runtime-lost"
	stalled        Code = "stalled"
	memoryGrowth   Code = "memory-growth"
	workDone       Code = "work-done"
	resizing       Code = "resizing"
)

// codes lists every code, the worst first.
var codes = []Code{
	CodeNodeLost, nodeShutdown, CodeFinalizer, deletionStuck, CodeEvicted, deadline, refused, unschedulable, notScheduled, gated,
	memoryUnit, missingConfig, mountFailure, sandboxFailure, runtimeLost, imagePull, createError, startError, stalled,
	outOfMemory, probeKill, initFailing, CodeCrashLoop, exitZeroLoop, CodeFailed, graceKill, memoryGrowth, workDone,
	initBlocking, flapping, neverReady, notReady, initRerun, resizing, clockStep,
}

// Compare orders codes, the worst first.
func (c Code) Compare(other Code) int {
	return cmp.Compare(slices.Index(codes, c), slices.Index(codes, other))
}

// Stalls reports whether a container runs and has yet to get anywhere, as a slow start does too.
func (c Code) Stalls() bool { return c == neverReady || c == initBlocking }

// StopsThePod reports whether it keeps a container from running, rather than only from serving.
func (c Code) StopsThePod() bool { return c.Compare(CodeFailed) <= 0 && !c.IsAboutDeletion() }

// IsAboutMemory reports whether samples bear on it.
func (c Code) IsAboutMemory() bool { return c == outOfMemory || c == memoryGrowth }

// IsAboutDeletion reports whether it is what holds a deletion up.
func (c Code) IsAboutDeletion() bool { return c == CodeFinalizer || c == deletionStuck }

// Blocks reports whether a container cannot start until someone changes something.
func (c Code) Blocks() bool {
	return c == missingConfig || c == imagePull || c == createError || c == memoryUnit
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
	// Detail narrows the code, if the evidence settles that.
	Detail string
	// FatalLine is the whole line that explains the death in question. Likeness is what it has in
	// common with others of its kind, and holds only with HasLog.
	FatalLine, Likeness string
	HasLog              bool
	// OfALaterRun means that the line is from a run after the one in question.
	OfALaterRun bool
	// Alike counts the deaths in a row that were the same. Uncounted means that unseen runs may have been too.
	// SameAge counts those that came at nearly the same age, if that is worth saying.
	Alike, SameAge int
	Uncounted      bool
	// Memory is that of the run in question, and Growing that of the one since.
	Memory, Growing Memory
	Settings        ProbeSettings
	// Ending is how the run in question ended, and Times how often the same has happened.
	Ending Ending
	Times  int
	// Duration is how long it has lasted or, for a deadline or a grace period, how long was allowed.
	Duration time.Duration
	// Hook is how long a preStop hook slept, or 0 if that is unknown.
	Hook time.Duration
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
	var all []Finding
	if p.Lacks(evidence.Status) {
		all = p.sketchFindings(now)
	} else {
		all = p.statusFindings(now)
	}
	for i := range all {
		all[i].Summary, all[i].Next = all[i].words()
	}
	slices.SortStableFunc(all, func(a, b Finding) int { return a.Code.Compare(b.Code) })
	return all
}

func (p *Pod) statusFindings(now time.Time) []Finding {
	all := p.podFindings(now)
	for _, c := range p.Containers {
		if c.Kind != Ephemeral {
			all = append(all, p.containerFindings(c, now)...)
		}
	}
	if len(all) == 0 {
		return withoutNothing(p.warningFinding(now))
	}
	return all
}

// NeverPulled explains an image that a container never got, even once the pod's end has taken that out of its status.
func (p *Pod) NeverPulled() (_ Finding, found bool) {
	for _, c := range p.Containers {
		if c.Runs.Len() == 0 && c.LastPull() != nil && c.Kind != Ephemeral {
			f := c.blocked(&Hold{})
			f.Container, f.Kind = c.Name, c.Kind
			f.Summary, f.Next = f.words()
			return f, true
		}
	}
	return nothing, false
}

// LastCrash explains the latest crash of any container, whatever has happened since.
func (p *Pod) LastCrash() (_ Finding, at time.Time) {
	var f Finding
	for _, c := range p.Containers {
		for _, r := range c.Runs.From(c.Runs.Len() - RecentRuns) {
			if r.Crashed() && c.Kind != Ephemeral && !r.To.Before(at) {
				f, at = p.death(c, r, r.To), r.To
				f.Container, f.Kind = c.Name, c.Kind
			}
		}
	}
	if f.Code == "" {
		return nothing, time.Time{}
	}
	f.Summary, f.Next = f.words()
	return f, at
}

// Once returns the sentence without its count, for a caller that counts over many pods.
func (f Finding) Once() string {
	if f.Code == outOfMemory || f.Code == probeKill || f.form == byRow {
		f.Times = 0
		f.Summary, _ = f.words()
	}
	return f.Summary
}
