package watch

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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

// Resolve returns the target that stands for a pod or a workload.
func (c *Cluster) Resolve(ctx context.Context, kind Kind, namespace, name string) (Target, error) {
	if kind.group == "" {
		return Target{Namespace: namespace, Name: name}, nil
	}
	t := Target{Namespace: namespace, Title: kindNames[kind][0] + "/" + name}
	var workload struct {
		Spec struct{ Selector *metav1.LabelSelector }
	}
	err := getJSON(ctx, c.Core.Get().AbsPath("/apis", kind.group, "v1").Namespace(namespace).Resource(kind.resource).Name(name), &workload)
	switch {
	case apierrors.IsNotFound(err):
		return t, fmt.Errorf("%w in %s: list them with `kubectl get %s`, or choose another namespace with -n", err, t.Scope(), kind.resource)
	case apierrors.IsForbidden(err):
		return t, fmt.Errorf("%w\nIts selector cannot be read; choose the pods yourself with -l", err)
	case err != nil:
		return t, c.Explain(err)
	case kind.resource == "cronjobs":
		t.Selector, t.cronJob = "job-name", name
		return t, nil
	}
	selector, err := metav1.LabelSelectorAsSelector(workload.Spec.Selector)
	if err != nil || selector.String() == "" {
		return t, fmt.Errorf("%s has no usable selector: choose its pods with -l", t)
	}
	t.Selector = selector.String()
	return t, nil
}
