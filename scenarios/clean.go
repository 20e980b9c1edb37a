package scenarios

import (
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"podtimeline/watch"
	"podtimeline/watch/kinds"
)

// Clean deletes the pods and workloads that `run` made in a namespace, or in all if it is
// empty, and returns them. A workload's name has its type before it. With dryRun it only returns them.
func Clean(ctx context.Context, c *watch.Cluster, namespace string, dryRun bool) (deleted []types.NamespacedName, err error) {
	for _, kind := range launchable {
		objects, failure := listLaunched(ctx, c, kind, namespace, launchLabel)
		if apierrors.IsForbidden(failure) && kind != kinds.Pod { // a Role for pods alone is enough for the rest
			continue
		}
		if failure != nil {
			return deleted, errors.Join(err, c.Explain(failure))
		}
		for _, o := range slices.DeleteFunc(objects, isNotOurs) {
			m := made{kind.Name, fullName(&o)}
			if !dryRun {
				failure = m.remove(ctx, c, o.UID)
			}
			if err = errors.Join(err, c.Explain(failure)); failure == nil {
				deleted = append(deleted, types.NamespacedName{Namespace: m.Namespace, Name: m.title()})
			}
		}
	}
	return deleted, err
}

func isNotOurs(o metav1.PartialObjectMetadata) bool {
	return o.Annotations[madeAsAnnotation] != fullName(&o).String() || metav1.GetControllerOf(&o) != nil
}
