package watch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtimeline/watch/internal/feed"
	"podtimeline/watch/internal/link"
	"podtimeline/watch/timeline"
)

// Kind is a type of object that has pods.
type Kind struct{ group, resource string }

var kindNames = map[Kind][]string{
	{"", "pods"}:             {"pod", "po"},
	{"apps", "deployments"}:  {"deployment", "deploy"},
	{"apps", "statefulsets"}: {"statefulset", "sts"},
	{"apps", "daemonsets"}:   {"daemonset", "ds"},
	{"apps", "replicasets"}:  {"replicaset", "rs"},
	{"batch", "jobs"}:        {"job"},
	{"batch", "cronjobs"}:    {"cronjob", "cj"},
}

// ParseKind reads a type as kubectl does: deploy, Deployment, deployments.apps.
func ParseKind(word string) (Kind, error) {
	name, _, _ := strings.Cut(strings.ToLower(word), ".")
	for kind, names := range kindNames {
		if name == kind.resource || slices.Contains(names, name) {
			return kind, nil
		}
	}
	return Kind{}, fmt.Errorf("cannot attach to type %q: use pod, deploy, sts, ds, rs, job or cronjob, or choose pods with -l", word)
}

// String returns the kind as Kubernetes writes it: "Deployment".
func (k Kind) String() string {
	if i := slices.IndexFunc(controllers, func(c *watched) bool { return c.Resource == k.resource }); i >= 0 {
		return controllers[i].Name
	}
	return "Pod"
}

// Resolve returns the target that stands for a pod or a workload.
func (c *Cluster) Resolve(ctx context.Context, kind Kind, namespace, name string) (Target, error) {
	i := slices.IndexFunc(controllers, func(k *watched) bool { return k.Resource == kind.resource })
	if i < 0 {
		return Target{Namespace: namespace, Name: name}, nil
	}
	t := Target{Namespace: namespace, Title: kindNames[kind][0] + "/" + name}
	workload, err := feed.Get(ctx, c.link, controllers[i].Kind, namespace, name, link.Retries)
	switch {
	case apierrors.IsNotFound(err):
		return t, fmt.Errorf("%w in %s: list them with `kubectl get %s`, or choose another namespace with -n", err, t.Scope(), kind.resource)
	case apierrors.IsForbidden(err):
		return t, fmt.Errorf("%w\nIts selector cannot be read; choose the pods yourself with -l", err)
	case err != nil:
		return t, c.Explain(err)
	}
	return TargetOf(workload)
}

// TargetOf returns the target that stands for a workload, which need not exist yet.
func TargetOf(workload timeline.Object) (Target, error) {
	kind := timeline.KindOf(workload)
	t := Target{Namespace: workload.GetNamespace(), Title: strings.ToLower(kind) + "/" + workload.GetName()}
	selector, usable := selectorOf(workload)
	i := slices.IndexFunc(controllers, func(k *watched) bool { return k.Name == kind })
	if i < 0 || !usable {
		return t, fmt.Errorf("%s has no usable selector: choose its pods with -l", t)
	}
	t.Selector, t.workload = selector, reference{controllers[i], t.Namespace, workload.GetName()}
	return t, nil
}

// selectorOf returns labels that all of a workload's pods have.
func selectorOf(workload feed.Object) (_ string, usable bool) {
	var spec *metav1.LabelSelector
	switch o := workload.(type) {
	case *appsv1.Deployment:
		spec = o.Spec.Selector
	case *appsv1.ReplicaSet:
		spec = o.Spec.Selector
	case *appsv1.StatefulSet:
		spec = o.Spec.Selector
	case *appsv1.DaemonSet:
		spec = o.Spec.Selector
	case *batchv1.Job: // the server writes its selector
		spec = cmp.Or(o.Spec.Selector, &metav1.LabelSelector{MatchLabels: o.Spec.Template.Labels})
	case *batchv1.CronJob:
		return "job-name", true
	}
	selector, err := metav1.LabelSelectorAsSelector(spec)
	if err != nil {
		return "", false
	}
	return selector.String(), selector.String() != ""
}
