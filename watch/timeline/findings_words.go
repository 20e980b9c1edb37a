package timeline

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"podtimeline/watch/human"
	"podtimeline/watch/quote"
)

// form tells apart the findings that share a code and are worded differently.
type form int

const (
	usual           form = iota
	final                // it is not retried
	onRerun              // an init container failed after the app had started
	byHook               // a postStart hook failed, or a preStop hook used the grace period
	byKubelet            // the kubelet stopped it
	suspected            // no event confirms it
	duringInit           // a deadline passed before init had finished
	afterWork            // a finalizer holds a pod whose work has ended
	ofVolume             // a volume needs what is missing
	byGate               // a readiness gate holds it back
	recreated            // the sandbox was created again
	byLimit              // the memory limit leaves the runtime no room
	byRule               // a restart rule restarted all the containers
	readinessUnseen      // it may have been ready earlier in the run
	byRow                // only a row of a table tells of the pod
	byEvents             // only events do
	untimed              // a saved state does not say how long it has lasted
	unexplained          // the event that says why is not in the file
)

const (
	checkProbe     = "Check what the probe tests, and its timeout and failureThreshold."
	checkReadiness = "Check what the probe tests; an unready pod gets no Service traffic."
	createConfig   = "Create it in this namespace or fix the name; the kubelet keeps trying."
)

// words returns the finding's sentence and its next step.
func (f Finding) words() (summary, next string) {
	if f.form == byRow || f.form == byEvents {
		return f.sketchWords()
	}
	switch f.Code {
	case CodeNodeLost, CodeFinalizer, CodeEvicted, deadline, refused, unschedulable, gated:
		return f.podWords()
	case missingConfig, mountFailure, sandboxFailure, imagePull, createError, startError:
		return f.cannotStartWords()
	case nodeShutdown, deletionStuck, notScheduled, runtimeLost, stalled, workDone, resizing:
		return f.stuckWords()
	case outOfMemory, memoryGrowth, memoryUnit:
		return f.memoryWords()
	case probeKill, graceKill:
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
		return human.AsSubject(f.Container)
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
			quote.Command("Check the node: kubectl describe node %s", f.Names)
	case CodeFinalizer:
		lead := "Its deletion"
		if f.form == afterWork {
			lead = "Its work has ended and deletion was requested, but it"
		}
		return lead + " is held by finalizer " + f.Names + ".", "Check the controller that owns the finalizer, which must remove it."
	case CodeEvicted:
		return human.Because("The pod was evicted", f.Message), "This pod will not run again. Remove the cause above, then replace it."
	case deadline:
		return "The pod was stopped at " + f.deadlineWords() + ".", "Raise activeDeadlineSeconds; init time counts towards it."
	case refused:
		return human.Because("The kubelet refused the pod ("+f.Reason+")", f.Message), "Fix what the node lacks, or let the scheduler choose another."
	case gated:
		return human.Because("Scheduling is held by a gate", f.Names), "Check the controller that added the gate, which must remove it."
	default:
		return f.unschedulableWords()
	}
}

func (f Finding) deadlineWords() string {
	words := "its deadline"
	if f.Duration > 0 {
		words += " of " + human.Duration(f.Duration)
	}
	if f.form == duringInit {
		words += " before init had finished"
	}
	return words
}

func (f Finding) unschedulableWords() (summary, next string) {
	r := f.Request
	if f.form == unexplained {
		return "The pod has not been scheduled, and no event says why.",
			"Its PodScheduled condition does: save it with `kubectl get pod -o json`."
	}
	if r.Resource == "" {
		lead := "No node can take the pod"
		if f.Names != "" {
			lead += " with its nodeSelector " + f.Names
		}
		next = cmp.Or(schedulingSteps[f.Detail], "Compare its selectors, affinity, tolerations and volumes with the nodes.")
		return human.Because(lead, f.Message), next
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
	return human.Because(fmt.Sprintf("Unschedulable: it requests %s %s, set by %s", r.Quantity, r.Resource, setter), f.Message),
		"Lower the request, or add a node with room."
}

func (f Finding) cannotStartWords() (summary, next string) {
	volume := "A volume cannot be mounted"
	if f.Names != "" {
		volume = "Volume " + f.Names + " cannot be mounted"
	}
	switch {
	case f.Code == mountFailure:
		return human.Because(volume, f.Message), "Check the volume's source and its claim; the kubelet keeps trying."
	case f.form == ofVolume:
		return human.Because(volume, f.Message), createConfig
	case f.Code == missingConfig:
		return human.Because(f.says("cannot start"), f.Message), createConfig
	case f.form == recreated:
		stopped := cmp.Or(f.Container, "its containers")
		return fmt.Sprintf("The pod's sandbox died and was created again%s, which stops %s.", times(f.Times), stopped),
			"Check the node's runtime, and that its cgroup driver is the kubelet's; the program is not at fault."
	case f.Code == sandboxFailure:
		return human.Because("The pod's sandbox cannot be created", f.Message), "Check the node's runtime and network plugin."
	case f.Code == imagePull:
		return human.Because(f.says("cannot pull %s", f.Names), f.Message), pullSteps[f.Detail]
	case f.Code == createError && mentions(f.Message, []string{"deadline exceeded", "is reserved for", "no space left"}):
		return human.Because("The node's runtime cannot create "+f.Container, f.Message),
			"Check the node's disk and runtime; the program is not at fault."
	case f.Code == createError:
		return human.Because(f.says("cannot be created (%s)", f.Reason), f.Message),
			"Fix what the message names; the kubelet tries again every 10 to 15s."
	case f.form == byHook:
		return f.says("was killed because its postStart hook failed."), "Check the hook; the kubelet's log on the node has its output."
	}
	return human.Because(f.says("cannot start"), f.Message), "Check the command, its path in the image, and the mounts."
}

func (f Finding) killWords() (summary, next string) {
	e := f.Ending
	switch {
	case f.Code == graceKill && f.Hook > 0:
		return f.says("was killed when its %s grace period ended: its preStop hook slept for %s, which left %s after SIGTERM.",
				human.Duration(f.Duration), human.Duration(f.Hook), human.Duration(f.Duration-f.Hook)),
			"Raise terminationGracePeriodSeconds, which must cover both."
	case f.Code == graceKill && f.form == byHook:
		return f.says("was still running when its %s grace period ended, and was killed. Its preStop hook shares that time.", human.Duration(f.Duration)),
			"Raise terminationGracePeriodSeconds, which must cover both."
	case f.Code == graceKill:
		return f.says("was still running when its %s grace period ended, and was killed.", human.Duration(f.Duration)),
			"Handle SIGTERM in process 1, or raise terminationGracePeriodSeconds."
	case f.form == suspected:
		return f.says("may have been killed by %s again: it exited %s, and no event says why.", e.Suspect, human.Exit(e.ExitCode)), checkProbe
	}
	count := strings.Replace(times(f.Times), ",", "", 1)
	if f.Uncounted {
		count = strings.Replace(count, " times", "+ times", 1)
	}
	return f.probeWords(f.says("was killed by its %s probe%s", f.Probe, count))
}

func times(n int) string {
	if n < 2 {
		return ""
	}
	return fmt.Sprintf(", %d times", n)
}

func (f Finding) exitWords() (summary, next string) {
	const aWhile = 5 * time.Second
	how, next := f.Ending.words()
	if next == "" {
		next = f.logStep()
	}
	switch {
	case f.form == byRule:
		return f.says("%s, and its restart rule restarts all the containers.", how), next
	case f.form == byKubelet:
		return human.Because(f.says("keeps being stopped by the kubelet"), f.Message), "Read the events for what makes it do so."
	case f.Code == exitZeroLoop:
		return f.says("%s, and restartPolicy Always restarts even a success.", how), "Keep the process in the foreground, or run it as a Job."
	case f.Code == CodeCrashLoop && f.Duration > aWhile:
		return f.says("has been up for %s, after a run that %s.", human.Duration(f.Duration), how), next
	case f.Code == CodeCrashLoop:
		return f.says("keeps crashing: it last %s.", how) + f.sameAgeWords(), next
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

// words say how a run ended, to follow the container's name, and the step to take unless that is to read the log.
func (e Ending) words() (how, next string) {
	switch {
	case !e.Exited:
		return "ended at an unknown time", "Check the node's kubelet and runtime."
	case e.ExitCode == ExitKilled && e.Suspect != "":
		return fmt.Sprintf("got SIGKILL, cause not recorded; it may have been %s or OOM (%s)", e.Suspect, e.Limit),
			"Check " + e.Suspect + ", then the node's kernel log."
	case e.ExitCode == ExitKilled:
		return fmt.Sprintf("got SIGKILL, cause not recorded; OOM is possible (%s)", e.Limit), "Check the node's kernel log for an OOM kill."
	}
	how = "exited " + human.Exit(e.ExitCode)
	if e.Timed && e.Ran < time.Second {
		how += " at once"
	} else if e.Timed {
		how += " after " + human.Duration(e.Ran)
	}
	if e.Suspect != "" {
		how += ", perhaps killed by " + e.Suspect
	}
	return how, ""
}

// ReadTheLog is the next step where there is a fatal line, which says more than any advice.
const ReadTheLog = "Read the log around the line quoted."

func (f Finding) logStep() string {
	switch {
	case f.OfALaterRun:
		return "Read the log around the line quoted, which is from a later run."
	case f.FatalLine != "":
		return ReadTheLog
	case f.HasLog:
		return "No line of its log says why: check what that exit code means to the program."
	}
	return "Read that run's last lines for the reason."
}

func (f Finding) runningWords() (summary, next string) {
	switch {
	case f.Code == clockStep:
		return "The last run of " + f.Container + " ends before it starts, so the node's clock stepped.",
			"Check time sync on the node; that run's length is unknown."
	case f.Code == initRerun:
		return f.says("is running again although the app has already started."),
			"Check the node: init reruns when the kubelet loses its record of it."
	case f.Code == initBlocking && f.form == untimed:
		return f.says("was still running, and the app waits for it."), "Read its log to see what it waits for."
	case f.Code == initBlocking:
		return f.says("has run for %s, and the app waits for it.", human.Duration(f.Duration)), "Read its log to see what it waits for."
	case f.Code == flapping:
		return f.probeWords(f.says("is flapping: it has gone from ready to unready %d times by its probe", f.Times))
	case f.form == byGate:
		return human.Because("Its containers are ready, but a readiness gate is not", f.Message), "Check the controller that owns the gate."
	case f.Code == notReady:
		return f.probeWords(f.says("is running but fails its %s probe", f.Probe))
	case f.form == untimed:
		return f.probeWords(f.says("is running and not passing its %s probe", f.Probe))
	case f.form == readinessUnseen:
		return f.probeWords(f.says("has run for %s and is not passing its %s probe", human.Duration(f.Duration), f.Probe))
	}
	return f.probeWords(f.says("has run for %s without passing its %s probe", human.Duration(f.Duration), f.Probe))
}
