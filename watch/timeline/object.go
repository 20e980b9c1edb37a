package timeline

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Dated returns the latest time that the observed object itself records. It
// stands in for At when a file does not say when the object was seen.
func (o Observation) Dated() time.Time {
	if o.Event != nil {
		return eventOf(o.Event).Last
	}
	if o.Pod == nil {
		return time.Time{}
	}
	status := o.Pod.Status
	asked, _ := deletionOf(o.Pod)
	last := latest(Known(o.Pod.CreationTimestamp.Time), asked)
	if status.StartTime != nil {
		last = latest(last, Known(status.StartTime.Time))
	}
	for _, c := range status.Conditions {
		last = latest(last, Known(c.LastTransitionTime.Time))
	}
	return latest(last, lastStateChange(o.Pod))
}

// Statuses returns the statuses of all of a pod's containers.
func Statuses(pod *corev1.Pod) []corev1.ContainerStatus {
	return slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses, pod.Status.EphemeralContainerStatuses)
}

// EventUIDs returns the UIDs under which a pod's events are filed. The API object
// of a static pod is a mirror, and the kubelet uses the UID in its annotation.
func EventUIDs(pod *corev1.Pod) []types.UID {
	if own := pod.Annotations[corev1.MirrorPodAnnotationKey]; own != "" {
		return []types.UID{pod.UID, types.UID(own)}
	}
	return []types.UID{pod.UID}
}

// ClaimsOf returns the names of a pod's PersistentVolumeClaims.
func ClaimsOf(pod *corev1.Pod) (names []string) {
	for _, volume := range pod.Spec.Volumes {
		if claim := volume.PersistentVolumeClaim; claim != nil {
			names = append(names, claim.ClaimName)
		} else if volume.Ephemeral != nil {
			names = append(names, pod.Name+"-"+volume.Name)
		}
	}
	return names
}
