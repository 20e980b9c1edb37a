package timeline

import (
	"fmt"
	"time"
)

// form tells apart the findings that share a code and are worded differently.
type form int

const (
	usual           form = iota
	final                // it is not retried
	onRerun              // an init container failed after the app had started
	byHook               // a postStart hook failed
	byKubelet            // the kubelet stopped it
	suspected            // no event confirms it
	duringInit           // a deadline passed before init had finished
	afterWork            // a finalizer holds a pod whose work has ended
	ofVolume             // a volume needs what is missing
	byGate               // a readiness gate holds it back
	readinessUnseen      // it may have been ready earlier in the run
)

const (
	checkProbe     = "Check what the probe tests, and its timeout and failureThreshold."
	checkReadiness = "Check what the probe tests; an unready pod gets no Service traffic."
	createConfig   = "Create it in this namespace or fix the name; the kubelet keeps trying."
)

// words returns the finding's sentence and its next step.
func (f Finding) words() (summary, next string) {
	switch f.Code {
	case CodeNodeLost, CodeFinalizer, CodeEvicted, deadline, refused, unschedulable, gated:
		return f.podWords()
	case missingConfig, mountFailure, sandboxFailure, imagePull, createError, startError:
		return f.cannotStartWords()
	case outOfMemory, probeKill, graceKill:
		return f.killWords()
	case initFailing, CodeCrashLoop, exitZeroLoop, CodeFailed:
		return f.exitWords()
	default:
		return f.runningWords()
	}
}

// subject names the container at the start of a sentence.
func (f Finding) subject() string {
	switch f.Kind {
	case Init:
		return "Init container " + f.Container
	case Sidecar:
		return "Sidecar " + f.Container
	default:
		return f.Container
	}
}

// says begins a sentence with the container.
func (f Finding) says(format string, args ...any) string {
	return f.subject() + " " + fmt.Sprintf(format, args...)
}

func (f Finding) podWords() (summary, next string) {
	switch f.Code {
	case CodeNodeLost:
		return "Node " + f.Names + " stopped reporting, so the containers' state may be out of date.",
			"Check the node: kubectl describe node " + f.Names
	case CodeFinalizer:
		lead := "Its deletion"
		if f.form == afterWork {
			lead = "Its work has ended and deletion was requested, but it"
		}
		return lead + " is held by finalizer " + f.Names + ".", "Check the controller that owns the finalizer, which must remove it."
	case CodeEvicted:
		return because("The pod was evicted", f.Message), "This pod will not run again. Remove the cause above, then replace it."
	case deadline:
		return "The pod was stopped at " + f.deadlineWords() + ".", "Raise activeDeadlineSeconds; init time counts towards it."
	case refused:
		return because("The kubelet refused the pod ("+f.Reason+")", f.Message), "Fix what the node lacks, or let the scheduler choose another."
	case gated:
		return because("Scheduling is held by a gate", f.Names), "Check the controller that added the gate, which must remove it."
	default:
		return f.unschedulableWords()
	}
}

func (f Finding) deadlineWords() string {
	words := "its deadline"
	if f.Duration > 0 {
		words += " of " + Brief(f.Duration)
	}
	if f.form == duringInit {
		words += " before init had finished"
	}
	return words
}

func (f Finding) unschedulableWords() (summary, next string) {
	r := f.Request
	if r.Resource == "" {
		return because("No node can take the pod", f.Message), "Compare its selectors, affinity, tolerations and volumes with the nodes."
	}
	setter := f.Container
	switch {
	case r.SetBy == PodOverhead:
		setter = "the pod's overhead"
	case r.SetBy == PodResources:
		setter = "the pod's own resources"
	case r.SetBy == InitContainer:
		setter = "init container " + f.Container
	case r.Sharers > 1:
		setter = fmt.Sprintf("%d containers together, most by %s", r.Sharers, f.Container)
	}
	return because(fmt.Sprintf("Unschedulable: it requests %s %s, set by %s", r.Quantity, r.Resource, setter), f.Message),
		"Lower the request, or add a node with room."
}

func (f Finding) cannotStartWords() (summary, next string) {
	volume := "A volume cannot be mounted"
	if f.Names != "" {
		volume = "Volume " + f.Names + " cannot be mounted"
	}
	switch {
	case f.Code == mountFailure:
		return because(volume, f.Message), "Check the volume's source and its claim; the kubelet keeps trying."
	case f.form == ofVolume:
		return because(volume, f.Message), createConfig
	case f.Code == missingConfig:
		return because(f.says("cannot start"), f.Message), createConfig
	case f.Code == sandboxFailure:
		return because("The pod's sandbox cannot be created", f.Message), "Check the node's runtime and network plugin."
	case f.Code == imagePull:
		return because(f.says("cannot pull %s", f.Names), f.Message), "Check the image's name and tag, the pull secret and the node's network."
	case f.Code == createError:
		return because(f.says("cannot be created (%s)", f.Reason), f.Message),
			"Fix what the message names; the kubelet tries again every 10 to 15s."
	case f.form == byHook:
		return f.says("was killed because its postStart hook failed."), "Check the hook; the kubelet's log on the node has its output."
	}
	return because(f.says("cannot start"), f.Message), "Check the command, its path in the image, and the mounts."
}

func (f Finding) killWords() (summary, next string) {
	e := f.Ending
	switch {
	case f.Code == outOfMemory && e.Limit.Known && e.Limit != e.LimitNow:
		return f.says("was killed for using too much memory (%s)%s.", e.Limit, times(f.Times)),
			"That has changed since (now " + e.LimitNow.String() + "): watch the next run."
	case f.Code == outOfMemory:
		return f.says("was killed for using too much memory (%s)%s.", e.Limit, times(f.Times)), "Raise the memory limit, or find what grows."
	case f.Code == graceKill:
		return f.says("was still running when its %s grace period ended, and was killed.", Brief(f.Duration)),
			"Handle SIGTERM in process 1, or raise terminationGracePeriodSeconds."
	case f.form == suspected:
		return f.says("may have been killed by %s again: it exited %s, and no event says why.", e.Suspect, exitWords(e.ExitCode)), checkProbe
	}
	next = checkProbe
	if f.Probe == string(Startup) {
		next = "If it is only slow, raise the startup probe's failureThreshold."
	}
	return because(f.says("was killed by its %s probe%s", f.Probe, times(f.Times)), f.Message), next
}

func times(n int) string {
	if n < 2 {
		return ""
	}
	return fmt.Sprintf(", %d times", n)
}

func (f Finding) exitWords() (summary, next string) {
	how, next := f.Ending.words()
	switch {
	case f.form == byKubelet:
		return because(f.says("keeps being stopped by the kubelet"), f.Message), "Read the events for what makes it do so."
	case f.Code == exitZeroLoop:
		return f.says("%s, and restartPolicy Always restarts even a success.", how), "Keep the process in the foreground, or run it as a Job."
	case f.Code == CodeCrashLoop:
		return f.says("keeps crashing: it last %s.", how), next
	case f.form == onRerun:
		return f.says("%s on a rerun.", how), next
	case f.Code == initFailing && f.form == final:
		return f.says("%s and is not retried, so the app never starts.", how), next
	case f.Code == initFailing:
		return f.says("%s; the app cannot start until it passes.", how), next
	case f.form == final:
		return f.says("%s and will not be restarted.", how), next
	}
	return f.says("%s.", how), next
}

// words say how a run ended, to follow the container's name, and the step to take.
func (e Ending) words() (how, next string) {
	switch {
	case !e.Exited:
		return "ended at an unknown time", "Check the node's kubelet and runtime."
	case e.ExitCode == exitKilled && e.Suspect != "":
		return fmt.Sprintf("got SIGKILL, cause not recorded; it may have been %s or OOM (%s)", e.Suspect, e.Limit),
			"Check " + e.Suspect + ", then the node's kernel log."
	case e.ExitCode == exitKilled:
		return fmt.Sprintf("got SIGKILL, cause not recorded; OOM is possible (%s)", e.Limit), "Check the node's kernel log for an OOM kill."
	}
	how = "exited " + exitWords(e.ExitCode)
	if e.Timed && e.Ran < time.Second {
		how += " at once"
	} else if e.Timed {
		how += " after " + Brief(e.Ran)
	}
	if e.Suspect != "" {
		how += ", perhaps killed by " + e.Suspect
	}
	return how, "Read that run's last lines for the reason."
}

func (f Finding) runningWords() (summary, next string) {
	switch {
	case f.Code == clockStep:
		return "The last run of " + f.Container + " ends before it starts, so the node's clock stepped.",
			"Check time sync on the node; that run's length is unknown."
	case f.Code == initRerun:
		return f.says("is running again although the app has already started."),
			"Check the node: init reruns when the kubelet loses its record of it."
	case f.Code == initBlocking:
		return f.says("has run for %s, and the app waits for it.", Brief(f.Duration)), "Read its log to see what it waits for."
	case f.Code == flapping:
		return because(f.says("is flapping: it lost readiness %d times while running", f.Times), f.Message), checkReadiness
	case f.form == byGate:
		return because("Its containers are ready, but a readiness gate is not", f.Message), "Check the controller that owns the gate."
	case f.Code == notReady:
		return because(f.says("is running but its %s probe fails", f.Probe), f.Message), checkReadiness
	case f.form == readinessUnseen:
		return because(f.says("has run for %s and is not passing its %s probe", Brief(f.Duration), f.Probe), f.Message), checkReadiness
	}
	return because(f.says("has run for %s without passing its %s probe", Brief(f.Duration), f.Probe), f.Message), checkReadiness
}
