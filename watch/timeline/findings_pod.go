package timeline

import (
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

func (p *Pod) podFindings(now time.Time) []Finding {
	return withoutNothing(
		p.nodeFinding(),
		p.endFinding(),
		p.schedulingFinding(now),
		p.unitFinding(),
		p.setupFinding(),
		p.finalizerFinding(now),
		p.deletionFinding(now),
		p.gateFinding(now),
		p.workDoneFinding(now),
		p.resizeFinding(now),
	)
}

func (p *Pod) nodeFinding() Finding {
	status, ready := p.Object.Status, condition(p.Object, corev1.PodReady)
	// The node controller turns Ready false and leaves the rest of the status as it was
	// (controller_utils.go, MarkPodsNotReady). The kubelet always gives a reason, and it gives none.
	falseForNoReason := ready.Status == corev1.ConditionFalse && ready.Reason == "" && !p.Done()
	marked := falseForNoReason && (isTrue(p.Object, corev1.ContainersReady) || p.LastEvent("NodeNotReady") != nil)
	stated := status.Reason == "NodeLost" || status.Phase == corev1.PodUnknown || ready.Reason == "NodeNotReady"
	if marked || stated {
		return found(CodeNodeLost, usual, Facts{Names: p.Object.Spec.NodeName})
	}
	return nothing
}

func (p *Pod) endFinding() Finding {
	switch status := p.Object.Status; {
	case p.NodeShutDown():
		return found(nodeShutdown, usual, Facts{Message: status.Message})
	case p.Evicted():
		return found(CodeEvicted, usual, Facts{Message: p.EvictionMessage()})
	case status.Reason == "DeadlineExceeded":
		f := found(deadline, usual, Facts{})
		if seconds := p.Object.Spec.ActiveDeadlineSeconds; seconds != nil {
			f.Duration = time.Duration(*seconds) * time.Second
		}
		if !isTrue(p.Object, corev1.PodInitialized) && len(p.Object.Spec.InitContainers) > 0 {
			f.form = duringInit
		}
		return f
	case status.Phase == corev1.PodFailed && status.Reason != "" && status.Reason != "NodeLost":
		return found(refused, usual, Facts{Reason: status.Reason, Message: status.Message})
	}
	return nothing
}

// setupFinding reports volumes or a sandbox that keep every container from starting.
func (p *Pod) setupFinding() Finding {
	e := p.setupFailure()
	if e == nil || finished(p.Object) || slices.ContainsFunc(p.Containers, (*Container).pastSetup) {
		return nothing
	}
	return setupFindingOf(e)
}

func setupFindingOf(e *Event) Finding {
	facts := Facts{Message: e.Message, Detail: firstShown(configSigns, e.Message)}
	if mentions(e.Message, limitTooLow) {
		return found(outOfMemory, byLimit, Facts{Message: startFailure(e.Message)})
	}
	if e.Reason == "FailedCreatePodSandBox" || e.Reason == "NetworkNotReady" {
		return found(sandboxFailure, usual, Facts{Message: e.Message})
	}
	if m := mountError.FindStringSubmatch(e.Message); m != nil {
		facts.Names, facts.Message = m[1], m[2]
	}
	if namesMissingConfig(e.Message) {
		return found(missingConfig, ofVolume, facts)
	}
	facts.Detail = ""
	return found(mountFailure, usual, facts)
}

// setupFailure returns the latest event about volumes or the sandbox. The kubelet follows a volume's
// own error with one that says only that it has waited too long, and that gives way.
func (p *Pod) setupFailure() *Event {
	last := p.LastEvent("FailedMount", "FailedAttachVolume", "FailedMapVolume", "FailedCreatePodSandBox", "NetworkNotReady")
	isGeneric := func(e *Event) bool {
		return mentions(e.Message, []string{"timed out waiting for the condition", "unattached volumes="})
	}
	if last == nil || !isGeneric(last) {
		return last
	}
	for i, e := range slices.Backward(p.Events) {
		if slices.Contains([]string{"FailedMount", "FailedAttachVolume", "FailedMapVolume"}, e.Reason) && !isGeneric(&e) {
			return &p.Events[i]
		}
	}
	return last
}

// pastSetup reports whether the kubelet has got as far as this container.
func (c *Container) pastSetup() bool {
	if h := c.Waiting(); h != nil && h.Blocked() {
		return true
	}
	return c.Runs.Len() > 0 || c.pulling != Span{}
}

var mountError = regexp.MustCompile(`failed for volume (".*?") : (.*)`)

func namesMissingConfig(message string) bool {
	has := func(word string) bool { return strings.Contains(strings.ToLower(message), word) }
	isConfig := has("configmap") || has("secret")
	isMissing := has("not found") || has("couldn't find key") || has("non-existent")
	return isConfig && isMissing
}

func (p *Pod) gateFinding(now time.Time) Finding {
	ready := condition(p.Object, corev1.PodReady)
	if ready.Reason != "ReadinessGatesNotReady" || !p.hasLasted(p.LastStart(), now) {
		return nothing
	}
	return found(notReady, byGate, Facts{Message: ready.Message})
}

func (p *Pod) finalizerFinding(now time.Time) Finding {
	names := p.Object.Finalizers
	beingDeleted := !p.DeleteAsked.IsZero() && !p.Deleted()
	if !beingDeleted || len(names) == 0 || slices.ContainsFunc(p.Containers, (*Container).Running) {
		return nothing
	}
	// The Job controller's finalizer is on every pod it makes, and goes within moments.
	if slices.Equal(names, []string{"batch.kubernetes.io/job-tracking"}) && now.Sub(p.DeleteAsked) < p.Grace+patience {
		return nothing
	}
	f := found(CodeFinalizer, usual, Facts{Names: strings.Join(names, ", ")})
	if finished(p.Object) {
		f.form = afterWork
	}
	return f
}
