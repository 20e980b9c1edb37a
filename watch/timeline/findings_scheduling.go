package timeline

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/component-helpers/resource"

	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
)

func (p *Pod) schedulingFinding(now time.Time) Finding {
	c := condition(p.Object, corev1.PodScheduled)
	switch e := p.LastEvent("FailedScheduling"); {
	case p.Object.Spec.NodeName != "":
	case p.Lacks(evidence.Object) && len(Statuses(p.Object)) > 0: // a kubelet has it, whichever
	case len(p.Object.Spec.SchedulingGates) > 0 || c.Reason == corev1.PodReasonSchedulingGated:
		var gates []string
		for _, gate := range p.Object.Spec.SchedulingGates {
			gates = append(gates, gate.Name)
		}
		return found(gated, usual, Facts{Names: strings.Join(gates, ", ")})
	case c.Status == corev1.ConditionFalse && c.Message == "" && p.Lacks(evidence.Object):
		return found(unschedulable, unexplained, Facts{})
	case c.Status == corev1.ConditionFalse:
		return p.unschedulable(c.Message)
	case e != nil:
		return p.unschedulable(e.Message)
	case !p.Done() && p.DeleteAsked.IsZero() && p.Object.Status.Phase == corev1.PodPending && p.hasLasted(p.Created, now):
		return found(notScheduled, usual, Facts{Names: cmp.Or(p.Object.Spec.SchedulerName, corev1.DefaultSchedulerName)})
	}
	return nothing
}

func (p *Pod) unschedulable(message string) Finding {
	message = withoutPreemption(message)
	f := found(unschedulable, usual, Facts{Message: message})
	last := lastObstacles(message)
	if len(last) == 0 || last[0].filter < 0 {
		return f
	}
	if len(last) < len(obstaclesIn(message)) {
		var reasons []string
		for _, o := range last {
			reasons = append(reasons, o.reason)
		}
		f.Message = "of the nodes that it could otherwise use, " + strings.Join(reasons, ", ")
	}
	switch f.Detail = filterSigns[last[0].filter].detail; f.Detail {
	case "resource":
		p.explainShortage(&f, last)
	case ByNodeLabels:
		f.Detail, f.Names = p.ruleOnNodeLabels()
	}
	return f
}

// explainShortage names the resource that most nodes lack.
func (p *Pod) explainShortage(f *Finding, shortages []obstacle) {
	worst := slices.MaxFunc(shortages, func(a, b obstacle) int { return cmp.Compare(a.nodes, b.nodes) })
	_, lacking, _ := strings.Cut(worst.reason, "Insufficient ")
	name := corev1.ResourceName(lacking)
	if name == corev1.ResourceCPU || name == corev1.ResourceMemory {
		f.Detail = lacking
	}
	if quantity, isRequested := resource.PodRequests(p.Object, resource.PodResourcesOptions{})[name]; isRequested {
		f.Container, f.Request = p.setterOf(name)
		f.Request.Resource, f.Request.Quantity = lacking, human.Quantity(name, quantity)
	}
}

// ruleOnNodeLabels tells a selector from an affinity, which the scheduler reports as one. With both it cannot.
func (p *Pod) ruleOnNodeLabels() (detail, selector string) {
	spec := &p.Object.Spec
	hasAffinity := spec.Affinity != nil && spec.Affinity.NodeAffinity != nil &&
		spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution != nil
	switch selector = labels.Set(spec.NodeSelector).String(); {
	case p.Lacks(evidence.Status):
		return "", ""
	case selector == "":
		return ByAffinity, ""
	case hasAffinity:
		return "", selector
	}
	return ByNodeLabels, selector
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
		if c.Kind.Serves() {
			sum, sharers = sum+request, sharers+1
		}
		if c.Kind.Serves() && request > largest {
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
