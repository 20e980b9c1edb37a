package codec

import (
	"encoding/json"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtimeline/watch/limits"
	"podtimeline/watch/timeline"
)

// otherKind is a kind, other than Pod and Event, that files are read for and that a
// recording may hold. A kind is here only once redactObject knows where its secrets can sit.
type otherKind struct {
	apiVersion string
	decode     func([]byte) timeline.Object
}

var otherKinds = map[string]otherKind{
	"Deployment":            {"apps/v1", decodeInto[appsv1.Deployment]},
	"ReplicaSet":            {"apps/v1", decodeInto[appsv1.ReplicaSet]},
	"StatefulSet":           {"apps/v1", decodeInto[appsv1.StatefulSet]},
	"DaemonSet":             {"apps/v1", decodeInto[appsv1.DaemonSet]},
	"ControllerRevision":    {"apps/v1", decodeRevision},
	"Job":                   {"batch/v1", decodeInto[batchv1.Job]},
	"CronJob":               {"batch/v1", decodeInto[batchv1.CronJob]},
	"ConfigMap":             {"v1", decodeInto[corev1.ConfigMap]},
	"PersistentVolumeClaim": {"v1", decodeInto[corev1.PersistentVolumeClaim]},
	"Node":                  {"v1", decodeInto[corev1.Node]},
}

func decodeInto[T any, P interface {
	*T
	timeline.Object
}](text []byte) timeline.Object {
	o := P(new(T))
	if limits.JSON[T](text) != nil || json.Unmarshal(text, o) != nil {
		return nil
	}
	return o
}

// decodeRevision also checks the template in its data, which the fold decodes.
func decodeRevision(text []byte) timeline.Object {
	o := decodeInto[appsv1.ControllerRevision](text)
	if o == nil || limits.JSON[appsv1.DaemonSet](o.(*appsv1.ControllerRevision).Data.Raw) != nil {
		return nil
	}
	return o
}

// DecodeObject returns nil for a kind that is not read, and for an object that cannot be.
// The items of a typed list have no apiVersion.
func DecodeObject(text []byte, meta metav1.TypeMeta) timeline.Object {
	kind, known := otherKinds[meta.Kind]
	if sameGroup := meta.APIVersion == "" || meta.APIVersion == kind.apiVersion; !known || !sameGroup {
		return nil
	}
	return kind.decode(text)
}

// withKind returns a copy that says what it is. Of a kind that is not in otherKinds, that is only what names it.
func withKind(o timeline.Object) any {
	name := timeline.KindOf(o)
	kind, known := otherKinds[name]
	if !known {
		return metav1.PartialObjectMetadata{
			TypeMeta:   metav1.TypeMeta{Kind: name},
			ObjectMeta: metav1.ObjectMeta{Namespace: o.GetNamespace(), Name: o.GetName(), UID: o.GetUID()},
		}
	}
	o = o.DeepCopyObject().(timeline.Object)
	o.GetObjectKind().SetGroupVersionKind(schema.FromAPIVersionAndKind(kind.apiVersion, name))
	if _, datedByThem := o.(*corev1.ConfigMap); !datedByThem {
		o.SetManagedFields(nil)
	}
	return o
}

// DecodeEvent reads an event from either of the two APIs that serve them.
func DecodeEvent(value []byte) (*corev1.Event, error) {
	var event corev1.Event
	if err := json.Unmarshal(value, &event); err != nil || event.InvolvedObject.Name != "" {
		return &event, err
	}
	var newer eventsv1.Event
	err := json.Unmarshal(value, &newer)
	event.InvolvedObject, event.Message, event.Count = newer.Regarding, newer.Note, newer.DeprecatedCount
	event.FirstTimestamp, event.LastTimestamp = newer.DeprecatedFirstTimestamp, newer.DeprecatedLastTimestamp
	return &event, err
}
