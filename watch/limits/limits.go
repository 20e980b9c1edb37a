// Package limits refuses text that would cost far more time or memory to decode
// than its size suggests. No cluster writes such text. docs/formats.md states the limits.
package limits

import (
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
)

// ErrExceeded is in every error of this package that is about a limit.
var ErrExceeded = errors.New("no cluster writes that, so check where the file came from")

func exceeded(format string, args ...any) error {
	return fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), ErrExceeded)
}

const (
	maxContainers = 1000
	// etcd takes 1.5 MiB, which indented JSON with managedFields makes several times longer.
	maxObjectBytes = 16 << 20
)

// Object checks the text of one object, as opposed to a list of them.
func Object(text []byte) error {
	if len(text) > maxObjectBytes {
		return exceeded("one object is larger than %d MiB", maxObjectBytes>>20)
	}
	return nil
}

// Pod checks a pod that has been decoded.
func Pod(pod *corev1.Pod) error {
	spec, status := &pod.Spec, &pod.Status
	containers := len(spec.InitContainers) + len(spec.Containers) + len(spec.EphemeralContainers)
	statuses := len(status.InitContainerStatuses) + len(status.ContainerStatuses) + len(status.EphemeralContainerStatuses)
	if n := max(containers, statuses); n > maxContainers {
		return exceeded("a pod has %d containers, and the limit is %d", n, maxContainers)
	}
	return nil
}
