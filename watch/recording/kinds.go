package recording

import (
	"encoding/json"
	"maps"
	"reflect"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtimeline/watch/limits"
	"podtimeline/watch/timeline"
)

// otherKind is a kind, other than Pod and Event, that files are read for and that a
// recording may hold. A kind is here only once it is known where its secrets can sit.
type otherKind struct {
	apiVersion string
	decode     func([]byte) timeline.Object
	template   func(timeline.Object) *corev1.PodTemplateSpec
}

type template = corev1.PodTemplateSpec

var otherKinds = map[string]otherKind{
	"Deployment":  kindOf("apps/v1", func(o *appsv1.Deployment) *template { return &o.Spec.Template }),
	"ReplicaSet":  kindOf("apps/v1", func(o *appsv1.ReplicaSet) *template { return &o.Spec.Template }),
	"StatefulSet": kindOf("apps/v1", func(o *appsv1.StatefulSet) *template { return &o.Spec.Template }),
	"DaemonSet":   kindOf("apps/v1", func(o *appsv1.DaemonSet) *template { return &o.Spec.Template }),
	"Job":         kindOf("batch/v1", func(o *batchv1.Job) *template { return &o.Spec.Template }),
	"CronJob":     kindOf("batch/v1", func(o *batchv1.CronJob) *template { return &o.Spec.JobTemplate.Spec.Template }),
	"Node":        kindOf("v1", func(*corev1.Node) *template { return &template{} }),
}

func kindOf[T any, P interface {
	*T
	timeline.Object
}](apiVersion string, templateOf func(P) *template) otherKind {
	return otherKind{
		apiVersion: apiVersion,
		template:   func(o timeline.Object) *template { return templateOf(o.(P)) },
		decode: func(text []byte) timeline.Object {
			o := P(new(T))
			if limits.JSON[T](text) != nil || json.Unmarshal(text, o) != nil {
				return nil
			}
			return o
		},
	}
}

// decodeObject returns nil for a kind that is not read, and for an object that cannot be.
// The items of a typed list have no apiVersion.
func decodeObject(text []byte, meta metav1.TypeMeta) timeline.Object {
	kind, known := otherKinds[meta.Kind]
	if sameGroup := meta.APIVersion == "" || meta.APIVersion == kind.apiVersion; !known || !sameGroup {
		return nil
	}
	return kind.decode(text)
}

// redactedObject returns a copy that is safe to record. Of a kind that is not in
// otherKinds, that is only what names it.
func redactedObject(o timeline.Object) any {
	name := reflect.TypeOf(o).Elem().Name()
	kind, known := otherKinds[name]
	if !known {
		return metav1.PartialObjectMetadata{
			TypeMeta:   metav1.TypeMeta{Kind: name},
			ObjectMeta: metav1.ObjectMeta{Namespace: o.GetNamespace(), Name: o.GetName(), UID: o.GetUID()},
		}
	}
	o = o.DeepCopyObject().(timeline.Object)
	o.GetObjectKind().SetGroupVersionKind((&metav1.TypeMeta{Kind: name, APIVersion: kind.apiVersion}).GroupVersionKind())
	o.SetManagedFields(nil)
	// Tools leave whole manifests and command lines in a workload's annotations.
	maps.DeleteFunc(o.GetAnnotations(), func(key, _ string) bool { return !strings.HasPrefix(key, "deployment.kubernetes.io/") })
	if cronJob, ok := o.(*batchv1.CronJob); ok {
		cronJob.Spec.JobTemplate.Annotations = nil
	}
	pod := kind.template(o)
	redactPod(&pod.ObjectMeta, &pod.Spec)
	return o
}
