package timeline

import (
	"slices"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/kinds"
)

// revisionAnnotation numbers a Deployment's ReplicaSets (pkg/controller/deployment/util).
const revisionAnnotation = "deployment.kubernetes.io/revision"

// Replicas is how many pods a workload wanted, and how many were ready, from a moment on.
type Replicas struct {
	At             time.Time
	Desired, Ready int
}

// Numbering is a revision number that a ReplicaSet or a ControllerRevision has had. A rollback
// gives an old one a new number.
type Numbering struct {
	Number int64
	// At is zero unless it was seen to take the number.
	At    time.Time
	Cause string
}

func revisionOf(o kinds.Object) int64 {
	switch o := o.(type) {
	case *appsv1.ControllerRevision:
		return o.Revision
	case *appsv1.ReplicaSet:
		number, _ := strconv.ParseInt(o.Annotations[revisionAnnotation], 10, 64) // a ReplicaSet on its own has none
		return number
	}
	return 0
}

// observeWorkload takes a new state of a workload or a revision, before it becomes r.Object.
func (r *Resource) observeWorkload(o kinds.Object, seen sighting) {
	isNew := r.Object == nil
	if isNew || r.Object.GetGeneration() != o.GetGeneration() {
		r.observeTemplate(kinds.TemplateOf(o), seen)
	}
	if desired, ready, ok := kinds.ReplicasOf(o); ok {
		if last := r.Replicas.Last(); last == nil || last.Desired != int(desired) || last.Ready != int(ready) {
			r.Replicas.push(Replicas{seen.at, int(desired), int(ready)})
		}
	}
	numbering := Numbering{Number: revisionOf(o), Cause: o.GetAnnotations()[ChangeCauseAnnotation]}
	switch last := r.Numbers.Last(); {
	case numbering.Number == 0:
	case last != nil && last.Number == numbering.Number:
		r.Numbers.editLast().Cause = numbering.Cause
	default:
		if !isNew && !seen.late() {
			numbering.At = seen.at
		}
		r.Numbers.push(numbering)
	}
}

func (r *Resource) observeTemplate(template *corev1.PodTemplateSpec, seen sighting) {
	if template == nil {
		return
	}
	if settings := settingsOf(template); !slices.Equal(settings, r.Settings) {
		r.Settings, r.TemplateSeen, r.ConfigMaps = settings, seen.at, ConfigMapsOf(&template.Spec)
	}
}
