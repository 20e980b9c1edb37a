package timeline

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/resource"
)

func (p *Pod) podFindings(now time.Time) []Finding {
	var found []Finding
	for _, check := range []func(time.Time) (Finding, bool){p.nodeFinding, p.endFinding, p.schedulingFinding, p.setupFinding, p.finalizerFinding, p.gateFinding} {
		if f, ok := check(now); ok {
			found = append(found, f)
		}
	}
	return found
}

func (p *Pod) nodeFinding(time.Time) (Finding, bool) {
	status, ready := p.Object.Status, condition(p.Object, corev1.PodReady)
	// The node controller turns Ready false and leaves the rest of the status as it was.
	// The kubelet always gives a reason, and it gives none.
	marked := ready.Status == corev1.ConditionFalse && ready.Reason == "" && !p.Done() &&
		(holds(p.Object, corev1.ContainersReady) || p.lastEvent("NodeNotReady") != nil)
	if !marked && status.Reason != "NodeLost" && status.Phase != corev1.PodUnknown && ready.Reason != "NodeNotReady" {
		return Finding{}, false
	}
	node := p.Object.Spec.NodeName
	return Finding{nodeLost, "", fmt.Sprintf("Node %s stopped reporting, so the containers' state may be out of date.", node),
		"Check the node: kubectl describe node " + node}, true
}

func (p *Pod) endFinding(time.Time) (Finding, bool) {
	status := p.Object.Status
	switch {
	case p.evicted():
		return Finding{evicted, "", because("The pod was evicted", p.evictionMessage()),
			"This pod will not run again. Remove the cause above, then replace it."}, true
	case status.Reason == "DeadlineExceeded":
		limit := "its deadline"
		if seconds := p.Object.Spec.ActiveDeadlineSeconds; seconds != nil {
			limit = "its deadline of " + Brief(time.Duration(*seconds)*time.Second)
		}
		if !holds(p.Object, corev1.PodInitialized) && len(p.Object.Spec.InitContainers) > 0 {
			limit += " before init had finished"
		}
		return Finding{deadline, "", "The pod was stopped at " + limit + ".", "Raise activeDeadlineSeconds; init time counts towards it."}, true
	case status.Phase == corev1.PodFailed && status.Reason != "" && status.Reason != "NodeLost":
		return Finding{refused, "", because("The kubelet refused the pod ("+status.Reason+")", status.Message),
			"Fix what the node lacks, or let the scheduler choose another."}, true
	}
	return Finding{}, false
}

func (p *Pod) schedulingFinding(time.Time) (Finding, bool) {
	c := condition(p.Object, corev1.PodScheduled)
	switch {
	case p.Object.Spec.NodeName != "":
	case len(p.Object.Spec.SchedulingGates) > 0 || c.Reason == corev1.PodReasonSchedulingGated:
		var gates []string
		for _, gate := range p.Object.Spec.SchedulingGates {
			gates = append(gates, gate.Name)
		}
		return Finding{gated, "", because("Scheduling is held by a gate", strings.Join(gates, ", ")),
			"Check the controller that added the gate, which must remove it."}, true
	case c.Status == corev1.ConditionFalse:
		return p.unschedulable(c.Message), true
	case p.lastEvent("FailedScheduling") != nil:
		return p.unschedulable(p.lastEvent("FailedScheduling").Message), true
	}
	return Finding{}, false
}

func (p *Pod) unschedulable(message string) Finding {
	// What follows the first sentence is the outcome of preemption, seldom of use.
	message, _, _ = strings.Cut(message, ". ")
	requests := resource.PodRequests(p.Object, resource.PodResourcesOptions{})
	var names []corev1.ResourceName
	for name := range requests {
		if strings.Contains(message, "Insufficient "+string(name)) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return Finding{unschedulable, "", because("No node can take the pod", message),
			"Compare its selectors, affinity, tolerations and volumes with the nodes."}
	}
	name := slices.Min(names)
	request := requests[name]
	container, setter := p.setterOf(name)
	return Finding{unschedulable, container,
		because(fmt.Sprintf("Unschedulable: it requests %s %s, set by %s", request.String(), name, setter), message),
		"Lower the request, or add a node with room."}
}

// setterOf says which container decides the pod's effective request, which is the
// larger of the biggest init container and the sum of the rest.
func (p *Pod) setterOf(name corev1.ResourceName) (container, words string) {
	if r := p.Object.Spec.Resources; r != nil {
		if _, ok := r.Requests[name]; ok {
			return "", "the pod's own resources"
		}
	}
	var sidecars, sum, initPeak, largest float64
	var peakInit, largestApp *Container
	sharers := 0
	for _, c := range p.Containers {
		quantity := c.Spec.Resources.Requests[name]
		request := quantity.AsApproximateFloat64()
		switch {
		case c.Kind == Init && request > 0 && request+sidecars > initPeak:
			initPeak, peakInit = request+sidecars, c
		case c.Kind.serves() && request > 0:
			sum, sharers = sum+request, sharers+1
			if c.Kind == Sidecar {
				sidecars += request
			}
			if request > largest {
				largest, largestApp = request, c
			}
		}
	}
	switch {
	case initPeak > sum:
		return peakInit.Name, "init container " + peakInit.Name
	case sharers > 1:
		return largestApp.Name, fmt.Sprintf("%d containers together, most by %s", sharers, largestApp.Name)
	case sharers == 1:
		return largestApp.Name, largestApp.Name
	}
	return "", "the pod's overhead"
}

// setupFinding reports volumes or a sandbox that keep every container from starting.
func (p *Pod) setupFinding(time.Time) (Finding, bool) {
	e := p.lastEvent("FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox", "NetworkNotReady")
	passed := slices.ContainsFunc(p.Containers, func(c *Container) bool {
		return c.Runs.Len() > 0 || c.pulling != Span{} || c.Waiting() != nil && c.Waiting().Blocked()
	})
	switch {
	case e == nil || passed || finished(p.Object):
		return Finding{}, false
	case e.Reason == "FailedCreatePodSandBox" || e.Reason == "NetworkNotReady":
		return Finding{sandboxFailure, "", because("The pod's sandbox cannot be created", e.Message), "Check the node's runtime and network plugin."}, true
	}
	summary := because("A volume cannot be mounted", e.Message)
	if m := mountError.FindStringSubmatch(e.Message); m != nil {
		summary = because("Volume "+m[1]+" cannot be mounted", m[2])
	}
	if namesMissingConfig(e.Message) {
		return Finding{missingConfig, "", summary, createConfig}, true
	}
	return Finding{mountFailure, "", summary, "Check the volume's source and its claim; the kubelet keeps trying."}, true
}

var mountError = regexp.MustCompile(`failed for volume (".*?") : (.*)`)

const createConfig = "Create it in this namespace or fix the name; the kubelet keeps trying."

func namesMissingConfig(message string) bool {
	m := strings.ToLower(message)
	return (strings.Contains(m, "configmap") || strings.Contains(m, "secret")) &&
		(strings.Contains(m, "not found") || strings.Contains(m, "couldn't find key") || strings.Contains(m, "non-existent"))
}

func (p *Pod) gateFinding(now time.Time) (Finding, bool) {
	ready := condition(p.Object, corev1.PodReady)
	if ready.Reason != "ReadinessGatesNotReady" || now.Sub(p.lastStart()) < patience {
		return Finding{}, false
	}
	return Finding{notReady, "", because("Its containers are ready, but a readiness gate is not", ready.Message), "Check the controller that owns the gate."}, true
}

func (p *Pod) finalizerFinding(now time.Time) (Finding, bool) {
	// The Job controller's finalizer is on every pod it makes, and goes within moments.
	names := p.Object.Finalizers
	routine := slices.Equal(names, []string{"batch.kubernetes.io/job-tracking"}) && now.Sub(p.DeleteAsked) < p.grace+patience
	if p.DeleteAsked.IsZero() || p.Deleted() || len(names) == 0 || routine || slices.ContainsFunc(p.Containers, (*Container).Running) {
		return Finding{}, false
	}
	lead := "Its deletion"
	if finished(p.Object) {
		lead = "Its work has ended and deletion was requested, but it"
	}
	return Finding{finalizer, "", fmt.Sprintf("%s is held by finalizer %s.", lead, strings.Join(names, ", ")),
		"Check the controller that owns the finalizer, which must remove it."}, true
}
