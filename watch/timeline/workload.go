package timeline

import (
	"encoding/json"
	"slices"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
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

// TemplateOf returns the pod template of a workload or a revision, or nil. That of a
// ControllerRevision is a copy.
func TemplateOf(o Object) *corev1.PodTemplateSpec {
	switch o := o.(type) {
	case *appsv1.Deployment:
		return &o.Spec.Template
	case *appsv1.ReplicaSet:
		return &o.Spec.Template
	case *appsv1.StatefulSet:
		return &o.Spec.Template
	case *appsv1.DaemonSet:
		return &o.Spec.Template
	case *batchv1.Job:
		return &o.Spec.Template
	case *batchv1.CronJob:
		return &o.Spec.JobTemplate.Spec.Template
	case *appsv1.ControllerRevision:
		// Its data is a patch that replaces the template (stateful_set_utils.go, getPatch).
		var patch struct {
			Spec struct{ Template *corev1.PodTemplateSpec }
		}
		if json.Unmarshal(o.Data.Raw, &patch) == nil {
			return patch.Spec.Template
		}
	}
	return nil
}

// SetTemplate replaces a ControllerRevision's data with a template.
func SetTemplate(revision *appsv1.ControllerRevision, template *corev1.PodTemplateSpec) {
	patch, _ := json.Marshal(map[string]any{"spec": map[string]any{"template": template}}) // the API's own types always encode
	revision.Data = runtime.RawExtension{Raw: patch}
}

// ReplicasOf returns how many pods a workload wants, and how many are ready.
func ReplicasOf(o Object) (desired, ready int32, hasReplicas bool) {
	switch o := o.(type) {
	case *appsv1.Deployment:
		return ptr.Deref(o.Spec.Replicas, 1), o.Status.ReadyReplicas, true
	case *appsv1.ReplicaSet:
		return ptr.Deref(o.Spec.Replicas, 1), o.Status.ReadyReplicas, true
	case *appsv1.StatefulSet:
		return ptr.Deref(o.Spec.Replicas, 1), o.Status.ReadyReplicas, true
	case *appsv1.DaemonSet:
		return o.Status.DesiredNumberScheduled, o.Status.NumberReady, true
	}
	return 0, 0, false
}

func revisionOf(o Object) int64 {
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
func (r *Resource) observeWorkload(o Object, seen sighting) {
	isNew := r.Object == nil
	if isNew || r.Object.GetGeneration() != o.GetGeneration() {
		r.observeTemplate(TemplateOf(o), seen)
	}
	if desired, ready, ok := ReplicasOf(o); ok {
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
