package timeline

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/resource"
)

func (p *Pod) schedulingFinding() Finding {
	c := condition(p.Object, corev1.PodScheduled)
	switch e := p.lastEvent("FailedScheduling"); {
	case p.Object.Spec.NodeName != "":
	case len(p.Object.Spec.SchedulingGates) > 0 || c.Reason == corev1.PodReasonSchedulingGated:
		var gates []string
		for _, gate := range p.Object.Spec.SchedulingGates {
			gates = append(gates, gate.Name)
		}
		return found(gated, usual, Facts{Names: strings.Join(gates, ", ")})
	case c.Status == corev1.ConditionFalse:
		return p.unschedulable(c.Message)
	case e != nil:
		return p.unschedulable(e.Message)
	}
	return nothing
}

func (p *Pod) unschedulable(message string) Finding {
	// What follows the first sentence is the outcome of preemption, seldom of use.
	message, _, _ = strings.Cut(message, ". ")
	f := found(unschedulable, usual, Facts{Message: message})
	requests := resource.PodRequests(p.Object, resource.PodResourcesOptions{})
	var lacking []corev1.ResourceName
	for name := range requests {
		if strings.Contains(message, "Insufficient "+string(name)) {
			lacking = append(lacking, name)
		}
	}
	if len(lacking) > 0 {
		name := slices.Min(lacking)
		quantity := requests[name]
		f.Container, f.Request = p.setterOf(name)
		f.Request.Resource, f.Request.Quantity = string(name), quantity.String()
	}
	return f
}

// setterOf says which container decides the pod's effective request, which is the
// larger of the biggest init container and the sum of the rest.
func (p *Pod) setterOf(name corev1.ResourceName) (container string, _ Request) {
	if _, set := cmp.Or(p.Object.Spec.Resources, &corev1.ResourceRequirements{}).Requests[name]; set {
		return "", Request{SetBy: PodResources}
	}
	var sidecars, sum, initPeak, largest float64
	var peakInit, largestApp string
	sharers := 0
	for _, c := range p.Containers {
		quantity := c.Spec.Resources.Requests[name]
		request := quantity.AsApproximateFloat64()
		if request <= 0 {
			continue
		}
		if c.Kind == Init && request+sidecars > initPeak {
			initPeak, peakInit = request+sidecars, c.Name
		}
		if c.Kind == Sidecar {
			sidecars += request
		}
		if c.Kind.serves() {
			sum, sharers = sum+request, sharers+1
		}
		if c.Kind.serves() && request > largest {
			largest, largestApp = request, c.Name
		}
	}
	switch {
	case initPeak > sum:
		return peakInit, Request{SetBy: InitContainer}
	case sharers > 0:
		return largestApp, Request{SetBy: AppContainers, Sharers: sharers}
	}
	return "", Request{SetBy: PodOverhead}
}
