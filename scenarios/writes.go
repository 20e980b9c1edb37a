package scenarios

import (
	"context"
	"encoding/json"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"podtimeline/watch"
	"podtimeline/watch/timeline"
)

// kind is one that a launch can make.
type kind struct {
	path, resource string
	newObject      func() timeline.Object
}

var kinds = map[string]kind{
	"Pod":        {"/api/v1", "pods", func() timeline.Object { return &corev1.Pod{} }},
	"Deployment": {"/apis/apps/v1", "deployments", func() timeline.Object { return &appsv1.Deployment{} }},
	"Job":        {"/apis/batch/v1", "jobs", func() timeline.Object { return &batchv1.Job{} }},
}

func (k kind) at(r *rest.Request, namespace string) *rest.Request {
	return r.AbsPath(k.path).NamespaceIfScoped(namespace, namespace != "").Resource(k.resource)
}

// made is an object of ours, or one that is about to be.
type made struct {
	kind string
	types.NamespacedName
}

func madeOf(o timeline.Object) made { return made{timeline.KindOf(o), fullName(o)} }

func fullName(o metav1.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: o.GetNamespace(), Name: o.GetName()}
}

// title is a pod's name, or a workload's as kubectl takes it: "job/x".
func (m made) title() string {
	if m.kind == "Pod" {
		return m.Name
	}
	return strings.ToLower(m.kind) + "/" + m.Name
}

// create returns no UID unless the server has confirmed one.
func create(ctx context.Context, c *watch.Cluster, o timeline.Object) (types.UID, error) {
	k := kinds[timeline.KindOf(o)]
	created := k.newObject()
	err := k.at(c.Core.Post(), o.GetNamespace()).Body(o).Do(ctx).Into(created)
	return created.GetUID(), err
}

// remove is safe to repeat, and leaves alone another object that has taken the name.
func (m made) remove(ctx context.Context, c *watch.Cluster, uid types.UID) error {
	// A Job's pods would by default be left behind.
	options := metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}
	options.Preconditions = &metav1.Preconditions{UID: &uid}
	err := kinds[m.kind].at(c.Core.Delete(), m.Namespace).Name(m.Name).Body(&options).Do(ctx).Error()
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return nil
	}
	return err
}

// patch names the UID, which cannot change, so the server refuses it for another object that has taken the name.
func (m made) patch(ctx context.Context, c *watch.Cluster, uid types.UID, patch string) error {
	var fields map[string]any
	if err := yaml.Unmarshal([]byte(patch), &fields); err != nil {
		return err
	}
	if err := unstructured.SetNestedField(fields, string(uid), "metadata", "uid"); err != nil {
		return err
	}
	body, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	return kinds[m.kind].at(c.Core.Patch(types.StrategicMergePatchType), m.Namespace).Name(m.Name).Body(body).Do(ctx).Error()
}

// listLaunched returns the metadata of the objects of a kind that a label selector chooses.
func listLaunched(ctx context.Context, c *watch.Cluster, k kind, namespace, selector string) ([]metav1.PartialObjectMetadata, error) {
	result := k.at(c.Core.Get(), namespace).Param("labelSelector", selector).Do(ctx)
	if err := result.Error(); err != nil {
		return nil, err
	}
	body, _ := result.Raw() // its error is the one above
	var list metav1.PartialObjectMetadataList
	err := json.Unmarshal(body, &list)
	return list.Items, err
}
