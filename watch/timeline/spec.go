package timeline

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"podtimeline/watch/human"
)

// RunSpec is the part of a container's spec that can change in a pod's life, as it
// was for one run. Runs share it, so it is never changed.
type RunSpec struct {
	Image     string
	Resources corev1.ResourceRequirements
}

func (s *RunSpec) equal(other *RunSpec) bool {
	return s.Image == other.Image && sameResources(s.Resources, other.Resources)
}

func sameResources(a, b corev1.ResourceRequirements) bool {
	bothEmpty := len(a.Limits)+len(a.Requests)+len(b.Limits)+len(b.Requests) == 0
	return bothEmpty || equality.Semantic.DeepEqual(a, b)
}

// MemoryLimit is a container's limit, as far as it is known.
type MemoryLimit struct {
	Known    bool
	Quantity string // empty if there is none
}

// MemoryLimit may be called on the nil of a spec that is unknown.
func (s *RunSpec) MemoryLimit() MemoryLimit {
	if s == nil {
		return MemoryLimit{}
	}
	if limit, ok := s.Resources.Limits[corev1.ResourceMemory]; ok {
		return MemoryLimit{Known: true, Quantity: human.Quantity(corev1.ResourceMemory, limit)}
	}
	return MemoryLimit{Known: true}
}

// MemoryBytes returns the limit, or 0 if there is none or the spec is unknown.
func (s *RunSpec) MemoryBytes() int64 {
	if s == nil {
		return 0
	}
	return s.Resources.Limits.Memory().Value()
}

// specHistory is the latest change of a container's RunSpec.
type specHistory struct {
	current *RunSpec
	// earlier held until changed. It is nil if the pod was edited before the watch began.
	earlier *RunSpec
	changed time.Time
	// isCut means that it is from a fragment, which may have lost its limits.
	isCut bool
}

// at returns the spec that a run was started under, or nil.
func (h specHistory) at(started time.Time) *RunSpec {
	if h.isCut || started.Before(h.changed.Truncate(time.Second)) {
		return h.earlier
	}
	return h.current
}

// respec notes the container's spec. The kubelet keys its back-off by image and resources
// (kuberuntime/helpers.go, GetBackoffKey), so a change to either starts it over.
func (c *Container) respec(p *Pod, spec *corev1.Container, seen sighting) {
	c.Spec = spec
	now := &RunSpec{spec.Image, spec.Resources}
	switch {
	case c.specs.current == nil:
		c.specs = specHistory{current: now}
		c.specs.isCut = p.Rebuilt.Fragment && spec.Resources.Limits == nil
		if p.wasEdited() {
			c.specs.changed = seen.at
		}
	case !c.specs.current.equal(now):
		c.specs = specHistory{current: now, earlier: c.specs.current, changed: seen.at}
		if seen.late() { // it changed at some time in the gap
			c.specs.earlier = nil
		}
		if c.Runs.Len() > 0 {
			r := c.Runs.editLast()
			r.specChanged, r.statedBeforeChange = true, r.stated
		}
	}
}

// wasEdited goes by the generation, which pods have had since 1.33 and which a deletion raises too.
func (p *Pod) wasEdited() bool {
	const unedited = 1
	if p.Object.DeletionTimestamp != nil {
		return p.Object.Generation > unedited+1
	}
	return p.Object.Generation > unedited
}

// observeEnforced corrects the latest run's limits by the status. The spec only asks for a
// resize. The status has what the runtime enforces or, between runs, what the kubelet has granted
// (kubelet_pods.go, convertContainerStatusResources).
func (c *Container) observeEnforced(s *corev1.ContainerStatus) {
	r := c.Runs.Last()
	if r == nil || s.Resources == nil {
		return
	}
	// What is granted after a run has ended says nothing of it, unless it shows that the spec was never in force.
	if tookTheSpecsWord := r.Spec == c.specs.current; !c.Running() && !tookTheSpecsWord {
		return
	}
	enforced := &RunSpec{s.Image, *s.Resources}
	if r.Spec != nil {
		enforced.Image = r.Spec.Image
	}
	if r.Spec == nil || r.Spec.MemoryLimit() != enforced.MemoryLimit() {
		c.Runs.editLast().Spec = enforced
	}
}

// firstImage names what was pulled for the first run.
func (c *Container) firstImage() string {
	switch first := c.Runs.At(0); {
	case first == nil:
		return c.Spec.Image
	case first.Spec == nil:
		return "of an unknown image"
	default:
		return first.Spec.Image
	}
}

// CurrentSpec returns what the next run will be started under, or nil, and when that last changed, if it was seen to.
func (c *Container) CurrentSpec() (_ *RunSpec, changed time.Time) {
	if c.specs.isCut {
		return nil, time.Time{}
	}
	return c.specs.current, c.specs.changed
}
