package scenarios

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"podtimeline/watch/limits"
)

// ParsePod reads a manifest of exactly one pod, in YAML or JSON.
func ParsePod(manifest []byte) (*corev1.Pod, error) {
	var pod *corev1.Pod
	documents := utilyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(manifest)))
	for {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		var kind *metav1.TypeMeta
		if err == nil {
			kind, err = kindOf(document)
		}
		switch {
		case errors.Is(err, limits.ErrExceeded):
			return nil, err
		case err != nil:
			return nil, fmt.Errorf("it is not a manifest in YAML or JSON: %w", err)
		case kind == nil: // only comments
			continue
		case kind.Kind != "Pod":
			return nil, fmt.Errorf("it holds kind %q and run takes one Pod: apply it with kubectl, then use `podtimeline attach`", kind.Kind)
		case pod != nil:
			return nil, errors.New("it holds more than one pod: give each its own file")
		}
		// Strictly, since a field dropped here would never reach the server to be refused.
		if err := yaml.UnmarshalStrict(document, &pod); err != nil {
			return nil, fmt.Errorf("%w: check it with `kubectl apply --dry-run=server -f`", err)
		}
	}
	switch {
	case pod == nil:
		return nil, errors.New("it is empty: see `podtimeline scenarios crash` for a pod to start from")
	case pod.Name == "" && pod.GenerateName == "":
		return nil, errors.New("the pod has no name: set metadata.name")
	}
	if err := limits.Pod(pod); err != nil {
		return nil, err
	}
	disown(pod)
	return pod, nil
}

// ownerLabels are those that a controller puts on its pods, with the controller's kind.
var ownerLabels = [][2]string{
	{"pod-template-hash", "ReplicaSet"},
	{"controller-revision-hash", "DaemonSet"}, // or a StatefulSet, which takes only pods named after it
	{"batch.kubernetes.io/controller-uid", "Job"},
	{"controller-uid", "Job"},
}

// disown takes from a pod that was saved from a cluster what belongs to the original.
func disown(pod *corev1.Pod) {
	var origin string
	if owner := metav1.GetControllerOf(pod); owner != nil {
		origin = owner.Kind
	}
	for _, label := range ownerLabels {
		if _, ok := pod.Labels[label[0]]; ok {
			origin = cmp.Or(origin, label[1])
			delete(pod.Labels, label[0])
		}
	}
	pod.ObjectMeta = metav1.ObjectMeta{
		Name: pod.Name, GenerateName: pod.GenerateName, Namespace: pod.Namespace,
		Labels: pod.Labels, Annotations: pod.Annotations, Finalizers: pod.Finalizers,
	}
	pod.Status = corev1.PodStatus{}
	pod.Finalizers = slices.DeleteFunc(pod.Finalizers, func(name string) bool { return name == "batch.kubernetes.io/job-tracking" })
	if origin != "" {
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, copiedFromAnnotation, origin)
	}
}

// kindOf returns nil for a document that holds nothing. It also checks that the document is safe to decode.
func kindOf(document []byte) (kind *metav1.TypeMeta, err error) {
	text, err := limits.YAML(document)
	if err == nil {
		err = limits.JSON[corev1.Pod](text)
	}
	if err == nil {
		err = json.Unmarshal(text, &kind)
	}
	return kind, err
}
