package diagnose

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/resource"

	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

// request is a pod's effective request for one resource, and what decides it.
type request struct {
	resource corev1.ResourceName
	quantity string
	// container is empty if the pod's own resources or its overhead decide.
	container          string
	isOfThePod, isInit bool
	// sharers is the number of containers whose requests add up to it.
	sharers int
}

// requestFor returns nil if the pod asks for none. It asks for the larger of its biggest init container and the sum of the rest.
func requestFor(p *timeline.Pod, name corev1.ResourceName) *request {
	quantity, isRequested := resource.PodRequests(p.Object, resource.PodResourcesOptions{})[name]
	if !isRequested {
		return nil
	}
	r := &request{resource: name, quantity: human.Quantity(name, quantity)}
	if _, r.isOfThePod = cmp.Or(p.Object.Spec.Resources, &corev1.ResourceRequirements{}).Requests[name]; !r.isOfThePod {
		r.findContainer(p.Containers)
	}
	return r
}

func (r *request) findContainer(containers []*timeline.Container) {
	var sidecars, sum, initPeak, largest float64
	var peakInit string
	for _, c := range containers {
		quantity := c.Spec.Resources.Requests[r.resource]
		own := quantity.AsApproximateFloat64()
		if c.Kind == timeline.Init && own > 0 && own+sidecars > initPeak {
			initPeak, peakInit = own+sidecars, c.Name
		}
		if own <= 0 || !c.Kind.Serves() {
			continue
		}
		if c.Kind == timeline.Sidecar {
			sidecars += own
		}
		if sum, r.sharers = sum+own, r.sharers+1; own > largest {
			largest, r.container = own, c.Name
		}
	}
	if initPeak > sum {
		r.container, r.isInit = peakInit, true
	}
}

// words returns "2 cpu, set by app".
func (r *request) words() string {
	setter := r.container
	switch {
	case r.isOfThePod:
		setter = "the pod's own resources"
	case r.isInit:
		setter = "init container " + r.container
	case r.sharers == 0:
		setter = "the pod's overhead"
	case r.sharers > 1:
		setter = fmt.Sprintf("%d containers together, most by %s", r.sharers, r.container)
	}
	return fmt.Sprintf("%s %s, set by %s", r.quantity, r.resource, setter)
}
