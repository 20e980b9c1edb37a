package logs

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/timeline"
)

// A log request asks for the current or the previous run, and the kubelet decides
// which that is when the request arrives.
type slot int

const (
	noSlot slot = iota
	currentSlot
	previousSlot
)

// status is a container's status, read as the kubelet reads it for a log request
// (kubelet_pods.go, validateContainerLogStatus).
type status struct {
	corev1.ContainerStatus
	// restartsAtOnce means that the run which has ended is the first and will be
	// restarted, which the kubelet does without a back-off.
	restartsAtOnce bool
}

func statusIn(pod *corev1.Pod, container string) status {
	for _, s := range timeline.Statuses(pod) {
		if s.Name == container {
			return status{s, s.RestartCount == 0 && willRestart(pod, s)}
		}
	}
	return status{}
}

func willRestart(pod *corev1.Pod, s corev1.ContainerStatus) bool {
	end, policy := s.State.Terminated, pod.Spec.RestartPolicy
	if end == nil || pod.DeletionTimestamp != nil || policy == corev1.RestartPolicyNever {
		return false
	}
	isApp := slices.ContainsFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Name == s.Name })
	return end.ExitCode != 0 || isApp && policy == corev1.RestartPolicyAlways
}

// runIn returns the container ID that a request for a slot is answered with.
func (s status) runIn(asked slot) string {
	if asked == currentSlot && s.State.Running != nil {
		return s.ContainerID
	}
	if asked == currentSlot && s.State.Terminated != nil {
		return s.State.Terminated.ContainerID
	}
	if last := s.LastTerminationState.Terminated; last != nil {
		return last.ContainerID
	}
	return ""
}

// slotOf returns how to ask for a run. While the container waits, both slots hold
// it, and the previous one does so for longer.
func (s status) slotOf(id string) slot {
	switch id {
	case s.runIn(previousSlot):
		return previousSlot
	case s.runIn(currentSlot):
		return currentSlot
	}
	return noSlot
}

// numberOf returns the restartCount of a run that the status holds.
func (s status) numberOf(id string) int {
	if s.runIn(currentSlot) == id {
		return int(s.RestartCount)
	}
	return int(s.RestartCount) - 1
}

// successor returns the run that came straight after r, if that is the current one.
// It goes by the count, since r itself may have left the status already.
func (s status) successor(r *run) (id string, started time.Time) {
	id = s.runIn(currentSlot)
	switch {
	case int(s.RestartCount) != r.number+1, id == r.id, id == "":
		return "", time.Time{}
	case s.State.Running != nil:
		return id, s.State.Running.StartedAt.Time
	case s.State.Terminated != nil:
		return id, s.State.Terminated.StartedAt.Time
	}
	return id, s.LastTerminationState.Terminated.StartedAt.Time
}
