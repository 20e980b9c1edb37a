package scenarios

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"podtimeline/watch"
)

// Clean deletes the pods that `run` made in a namespace, or in all if it is
// empty, and returns them. With dryRun it only returns them.
func Clean(ctx context.Context, c *watch.Cluster, namespace string, dryRun bool) (deleted []types.NamespacedName, err error) {
	pods, err := c.Pods(ctx, watch.Target{Namespace: namespace, Selector: launchLabel})
	for i := range pods {
		pod := &pods[i]
		if pod.Annotations[madeAsAnnotation] != fullName(pod).String() || metav1.GetControllerOf(pod) != nil {
			continue
		}
		if !dryRun {
			if failure := deletePod(ctx, c, pod, pod.UID); failure != nil {
				err = errors.Join(err, c.Explain(failure))
				continue
			}
		}
		deleted = append(deleted, fullName(pod))
	}
	return deleted, err
}

// deletePod is safe to repeat, and leaves alone another pod that has taken the name.
func deletePod(ctx context.Context, c *watch.Cluster, pod *corev1.Pod, uid types.UID) error {
	err := c.Core.Delete().Namespace(pod.Namespace).Resource("pods").Name(pod.Name).
		Body(&metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &uid}}).Do(ctx).Error()
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return nil
	}
	return err
}
