package timeline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
	"podtimeline/watch/quote"
)

// sketchFindings is for a pod whose status no file holds. Events say more than a STATUS does, but
// they outlive their trouble, so a row that shows the pod well overrules them.
func (p *Pod) sketchFindings(now time.Time) []Finding {
	ofRow := p.rowFinding()
	isWell := !p.Lacks(evidence.Columns) && ofRow.Code == ""
	if isWell || p.Deleted() || !p.DeleteAsked.IsZero() {
		return nil
	}
	findings := withoutNothing(p.endFinding(), p.podEventFinding())
	for _, c := range p.Containers {
		if f := p.containerEventFinding(c, now); f.Code != "" {
			f.Container, f.Kind = c.Name, c.Kind
			findings = append(findings, f)
		}
	}
	if len(findings) == 0 {
		findings = withoutNothing(p.lastWarningFinding(), ofRow)
	}
	return findings[:min(len(findings), max(len(p.Containers), 1))]
}

// statusCodes are the codes that a STATUS settles by itself.
var statusCodes = map[string]Code{
	"CrashLoopBackOff": CodeCrashLoop, "OOMKilled": outOfMemory, "Evicted": CodeEvicted, "DeadlineExceeded": deadline,
	"SchedulingGated": gated, "StartError": startError, "RunContainerError": startError, "ContainerCannotRun": startError,
	"CreateContainerConfigError": createError, "CreateContainerError": createError, "NodeLost": CodeNodeLost, "Unknown": runtimeLost,
	"NodeShutdown": nodeShutdown, "Pending": stalled, "ContainerCreating": stalled, "PodInitializing": stalled, "NotReady": notReady,
}

// rowFinding says what a row of `kubectl get pods` does.
func (p *Pod) rowFinding() Finding {
	row := p.Columns
	status, duringInit := strings.CutPrefix(row.Status, "Init:")
	code, isListed := statusCodes[status]
	switch {
	case status == "Running" && p.loopsByRow():
		code = CodeCrashLoop
	case status == "Completed" && p.loopsByRow():
		code = exitZeroLoop
	case slices.Contains([]string{"", "Terminating", "Succeeded", "Completed"}, status), p.Ready():
		return nothing
	case status == "Running":
		code = notReady
	case (&Hold{Reason: status}).PullFailing():
		code = imagePull
	case strings.Contains(status, "/"):
		code = initBlocking
	case duringInit && (!isListed || code == CodeCrashLoop):
		code = initFailing
	case !isListed && row.Restarts > 0:
		code = CodeCrashLoop
	case !isListed:
		code = CodeFailed
	}
	return found(code, byRow, Facts{Message: row.Status, Times: row.Restarts, Names: p.describeCommand()})
}

func (p *Pod) loopsByRow() bool { return p.Columns.Restarts > 2 && p.Rebuilt.RestartedLately }

func (p *Pod) describeCommand() string {
	switch {
	case p.Name.Name == Unnamed:
		return "kubectl describe pod"
	case p.Name.Namespace == "":
		return quote.Command("kubectl describe pod %s", p.Name.Name)
	}
	return quote.Command("kubectl describe pod %s -n %s", p.Name.Name, p.Name.Namespace)
}

// Unnamed stands for the name of a pod or a container that a fragment leaves out.
const Unnamed = "(unnamed)"

// lastOf returns the latest of a container's events that passes a test, or nil. With no name, any event will do.
// A table has no UIDs, so what came before the pod was scheduled is an earlier pod's of the same name.
func (p *Pod) lastOf(container string, passes func(*Event) bool) *Event {
	scheduled := p.LastEvent("Scheduled")
	for i := range slices.Backward(p.Events) {
		e := &p.Events[i]
		if scheduled != nil && e.Last.Before(scheduled.Last.Add(-scheduled.Within)) {
			break
		}
		if (container == "" || e.Container == container) && passes(e) {
			return e
		}
	}
	return nil
}

func hasReason(reasons ...string) func(*Event) bool {
	return func(e *Event) bool { return slices.Contains(reasons, e.Reason) }
}

// stands reports whether an event occurred, and the step that it was about is not known to have passed since.
func (p *Pod) stands(e *Event, passed ...string) bool {
	if e == nil {
		return false
	}
	next := p.lastOf(e.Container, hasReason(passed...))
	return next == nil || next.Last.Before(e.Last)
}

// podEventFinding reads the events about the steps before any container.
func (p *Pod) podEventFinding() Finding {
	if e := p.LastEvent("FailedScheduling"); p.stands(e, "Scheduled", "Pulling", "Pulled", "Created", "Started") {
		return p.unschedulable(e.Message)
	}
	if n := len(p.Events); n > 0 && p.Events[n-1].Reason == "NodeNotReady" {
		return found(CodeNodeLost, usual, Facts{Names: cmp.Or(p.Object.Spec.NodeName, Unnamed)})
	}
	if e := p.LastEvent("SandboxChanged"); e != nil && e.Count > 2 && p.LastEvent("Started") != nil {
		f := found(sandboxFailure, recreated, Facts{Times: e.Count})
		f.Container = p.LastEvent("Started").Container
		return f
	}
	if e := p.setupFailure(); p.stands(e, "Pulling", "Pulled", "Created", "Started") {
		return setupFindingOf(e)
	}
	return nothing
}

var imageInEvent = regexp.MustCompile(`image "([^"]+)"`)

func (p *Pod) containerEventFinding(c *Container, now time.Time) Finding {
	last := func(reason string, phrases ...string) *Event {
		return p.lastOf(c.Name, func(e *Event) bool { return e.Reason == reason && mentions(e.Message, phrases) })
	}
	pull, pullBackOff := last("Failed", "Failed to pull image"), last("BackOff", "pulling image")
	if p.stands(pull, "Pulled") || p.stands(pullBackOff, "Pulled") {
		return pullEventFinding(pull, pullBackOff)
	}
	isAnError := func(e *Event) bool {
		return e.Reason == "Failed" && strings.HasPrefix(e.Message, "Error: ") && !strings.Contains(e.Message, "ImagePull")
	}
	if e := p.lastOf(c.Name, isAnError); p.stands(e, "Started") {
		return errorEventFinding(strings.TrimPrefix(e.Message, "Error: "))
	}
	// A container in a loop has an event at least once in each back-off.
	isRecent := func(e *Event) bool {
		return e != nil && (now.Sub(e.Last) < BackOffReset+e.Within || p.stands(e, "Started"))
	}
	for _, probe := range []Cause{Liveness, Startup} {
		if e := last("Killing", "failed "+string(probe)+" probe"); isRecent(e) {
			output := shortOutput(probeOutput(last("Unhealthy", probeName(probe))))
			return found(probeKill, usual, Facts{Probe: string(probe), Times: e.Count, Message: output})
		}
	}
	if e := last("BackOff", "restarting failed"); isRecent(e) {
		return found(CodeCrashLoop, byEvents, Facts{Names: p.describeCommand()})
	}
	if e := last("Unhealthy", "Readiness probe"); isRecent(e) && p.failsForLong(e, now) {
		return found(notReady, byEvents, Facts{Probe: "readiness", Message: shortOutput(probeOutput(e))})
	}
	return nothing
}

// failsForLong leaves out the failures of a readiness probe while its container starts.
func (p *Pod) failsForLong(e *Event, now time.Time) bool {
	if !p.Lacks(evidence.Columns) {
		return true
	}
	since := e.First
	if started := p.lastOf(e.Container, hasReason("Started")); started != nil {
		since = started.Last
	}
	return now.Sub(e.Last) < BackOffReset+e.Within && e.Last.Sub(since) >= patience
}

func pullEventFinding(failure, backOff *Event) Finding {
	facts := Facts{Names: "its image"}
	for _, e := range []*Event{backOff, failure} {
		if e != nil && imageInEvent.MatchString(e.Message) {
			facts.Names = imageInEvent.FindStringSubmatch(e.Message)[1]
		}
	}
	if failure != nil {
		facts.Message = rootError(failure.Message)
		facts.Detail = firstShown(pullSigns, strings.ReplaceAll(failure.Message, facts.Names, ""))
	}
	return found(imagePull, usual, facts)
}

func errorEventFinding(message string) Finding {
	switch {
	case namesMissingConfig(message):
		return found(missingConfig, usual, Facts{Message: message, Detail: firstShown(configSigns, message)})
	case mentions(message, []string{"OCI runtime", "failed to start container", "containerd task"}):
		return found(startError, usual, Facts{Message: startFailure(message)})
	}
	return found(createError, usual, Facts{Reason: "Failed", Message: message})
}

// lastWarningFinding gives a pod that has yet to start the last warning that no rule knows.
func (p *Pod) lastWarningFinding() Finding {
	e := p.lastOf("", func(e *Event) bool { return e.Warning && !slices.Contains(routineWarnings, e.Reason) })
	// That it has no Started event says nothing once the events of its start have expired.
	isStarting := p.LastEvent("Scheduled") != nil || !p.Lacks(evidence.Columns) && p.Columns.Status != "Running" && p.Columns.Restarts == 0
	if !isStarting || p.lastOf("", hasReason("Started")) != nil || !p.stands(e, "Pulling", "Pulled", "Created") {
		return nothing
	}
	return found(stalled, usual, Facts{Reason: e.Reason, Message: e.Message})
}

func (f Finding) sketchWords() (summary, next string) {
	if f.form == byEvents && f.Code == notReady {
		return human.Because(f.says("has lately failed its readiness probe"), f.Message), checkReadiness
	}
	if f.form == byEvents {
		return f.says("has kept ending, so the kubelet has backed off. Events do not say how it ends."),
			"`" + f.Names + "` has its exit code, and `kubectl logs --previous` its last lines."
	}
	if summary = "Its STATUS is " + f.Message; f.Code == notReady {
		summary += " but it is not ready"
	}
	if f.Times > 0 {
		summary += ", after " + human.Plural(f.Times, "restart")
	}
	return summary + ". A table does not say why.", "Replay the output of `" + f.Names + "`."
}
