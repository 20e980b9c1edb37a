package watch

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"podtimeline/watch/internal/feed"
	"podtimeline/watch/internal/link"
	"podtimeline/watch/kinds"
)

// Resolve returns the target that stands for a pod or a workload.
func (c *Cluster) Resolve(ctx context.Context, kind *kinds.Kind, namespace, name string) (Target, error) {
	if kind == kinds.Pod {
		return Target{Namespace: namespace, Name: name}, nil
	}
	t := Target{Namespace: namespace, Title: kinds.Title(kind.Name, name)}
	workload, err := feed.Get(ctx, c.link, feed.Kind{Kind: kind}, namespace, name, link.Retries)
	switch {
	case apierrors.IsNotFound(err):
		return t, fmt.Errorf("%w in %s: list them with `kubectl get %s`, or choose another namespace with -n", err, t.Scope(), kind.Resource)
	case apierrors.IsForbidden(err):
		return t, fmt.Errorf("%w\nIts selector cannot be read; choose the pods yourself with -l", err)
	case err != nil:
		return t, c.Explain(err)
	}
	return TargetOf(workload)
}

// TargetOf returns the target that stands for a workload, which need not exist yet.
func TargetOf(workload kinds.Object) (Target, error) {
	kind := kinds.Of(workload)
	t := Target{Namespace: workload.GetNamespace(), Title: kinds.Title(kind.Name, workload.GetName())}
	selector, usable := kinds.SelectorOf(workload)
	if !usable {
		return t, fmt.Errorf("%s has no usable selector: choose its pods with -l", t)
	}
	t.Selector, t.workload = selector, reference{controllerNamed(kind), t.Namespace, workload.GetName()}
	return t, nil
}
