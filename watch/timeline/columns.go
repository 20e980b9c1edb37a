package timeline

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Columns are what `kubectl get pod` prints. The API server computes them in a
// package that cannot be imported, and an informer cannot ask for them.
type Columns struct {
	Status          string `json:"status"`
	ReadyContainers int    `json:"ready"`
	Containers      int    `json:"containers"`
	Restarts        int    `json:"restarts"`
}

// Ready returns the READY column.
func (c Columns) Ready() string { return fmt.Sprintf("%d/%d", c.ReadyContainers, c.Containers) }

// columnsOf returns the columns that an API server of the given version prints
// for pod. An unknown version is taken to be 1.31 to 1.34.
func columnsOf(pod *corev1.Pod, serverVersion string) Columns {
	server := cmp.Or(minorOf(serverVersion), 34)
	c := Columns{Status: cmp.Or(pod.Status.Reason, string(pod.Status.Phase)), Containers: len(pod.Spec.Containers)}
	if condition(pod, corev1.PodScheduled).Reason == corev1.PodReasonSchedulingGated {
		c.Status = corev1.PodReasonSchedulingGated
	}
	for i := range pod.Spec.InitContainers {
		if isSidecar(&pod.Spec.InitContainers[i]) {
			c.Containers++
		}
	}
	initializing, sidecarRestarts := c.walkInit(pod)
	if !initializing || isTrue(pod, corev1.PodInitialized) {
		c.Restarts = sidecarRestarts
		c.walkApps(pod, server)
	}
	switch {
	case pod.DeletionTimestamp == nil:
	case pod.Status.Reason == "NodeLost":
		c.Status = "Unknown"
	case !finished(pod) || server < 31:
		c.Status = "Terminating"
	}
	return c
}

func (c *Columns) walkInit(pod *corev1.Pod) (initializing bool, sidecarRestarts int) {
	for i, s := range pod.Status.InitContainerStatuses {
		sidecar := slices.ContainsFunc(pod.Spec.InitContainers, func(spec corev1.Container) bool {
			return spec.Name == s.Name && isSidecar(&spec)
		})
		c.Restarts += int(s.RestartCount)
		if sidecar {
			sidecarRestarts += int(s.RestartCount)
		}
		ended, waiting := s.State.Terminated, s.State.Waiting
		switch {
		case ended != nil && ended.ExitCode == 0:
			continue
		case sidecar && s.Started != nil && *s.Started:
			if s.Ready {
				c.ReadyContainers++
			}
			continue
		case ended != nil:
			c.Status = "Init:" + terminationStatus(ended)
		case waiting != nil && waiting.Reason != "" && waiting.Reason != "PodInitializing":
			c.Status = "Init:" + waiting.Reason
		default:
			c.Status = fmt.Sprintf("Init:%d/%d", i, len(pod.Spec.InitContainers))
		}
		return true, sidecarRestarts
	}
	return false, sidecarRestarts
}

func (c *Columns) walkApps(pod *corev1.Pod, server int) {
	serving, failure := false, ""
	for _, s := range slices.Backward(pod.Status.ContainerStatuses) {
		c.Restarts += int(s.RestartCount)
		switch {
		case s.State.Waiting != nil && s.State.Waiting.Reason != "":
			c.Status = s.State.Waiting.Reason
		case s.State.Terminated != nil:
			c.Status = terminationStatus(s.State.Terminated)
			if s.State.Terminated.ExitCode != 0 {
				failure = c.Status
			}
		case s.Ready && s.State.Running != nil:
			serving = true
			c.ReadyContainers++
		}
	}
	switch {
	case c.Status != "Completed":
	case serving && isTrue(pod, corev1.PodReady):
		c.Status = "Running"
	case failure != "" && server >= 35:
		c.Status = failure
	case serving:
		c.Status = "NotReady"
	}
}

func terminationStatus(t *corev1.ContainerStateTerminated) string {
	switch {
	case t.Reason != "":
		return t.Reason
	case t.ExitCode == NoExitCode:
		return "Terminated"
	case t.Signal != 0:
		return fmt.Sprintf("Signal:%d", t.Signal)
	}
	return fmt.Sprintf("ExitCode:%d", t.ExitCode)
}

// minorOf returns 34 for "v1.34.3-eks", and 0 for what is not a version.
func minorOf(version string) (minor int) {
	if _, err := fmt.Sscanf(version, "v1.%d", &minor); err != nil {
		return 0
	}
	return minor
}

func isSidecar(c *corev1.Container) bool {
	return c.RestartPolicy != nil && *c.RestartPolicy == corev1.ContainerRestartPolicyAlways
}

func finished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// condition returns the pod's condition of this type, or an empty one.
func condition(pod *corev1.Pod, kind corev1.PodConditionType) corev1.PodCondition {
	for _, c := range pod.Status.Conditions {
		if c.Type == kind {
			return c
		}
	}
	return corev1.PodCondition{}
}

func isTrue(pod *corev1.Pod, kind corev1.PodConditionType) bool {
	return condition(pod, kind).Status == corev1.ConditionTrue
}
