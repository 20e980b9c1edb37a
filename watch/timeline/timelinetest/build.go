// Package timelinetest makes observations for tests and benchmarks.
package timelinetest

import (
	"fmt"
	"iter"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"podtimeline/watch/timeline"
)

// At returns a time some seconds after the creation of every pod made here.
func At(seconds int) time.Time { return time.Date(2026, 3, 10, 9, 0, seconds, 0, time.UTC) }

// Stamp is At as the API holds it.
func Stamp(seconds int) metav1.Time { return metav1.NewTime(At(seconds)) }

// ID returns the container ID of a run.
func ID(run int) string { return fmt.Sprintf("containerd://%064d", run) }

// Pod returns the pod "p", with one container "c" in the given status.
func Pod(status corev1.ContainerStatus) *corev1.Pod {
	status.Name = "c"
	return &corev1.Pod{
		TypeMeta:   metav1.TypeMeta{Kind: "Pod", APIVersion: "v1"},
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "p", UID: "uid", CreationTimestamp: Stamp(0)},
		Spec: corev1.PodSpec{
			NodeName:      "node",
			RestartPolicy: corev1.RestartPolicyAlways,
			Containers:    []corev1.Container{{Name: "c", Image: "app:1"}},
		},
		Status: corev1.PodStatus{Phase: corev1.PodRunning, ContainerStatuses: []corev1.ContainerStatus{status}},
	}
}

// Running returns the status of a run that goes on.
func Running(run, started int) corev1.ContainerStatus {
	return corev1.ContainerStatus{
		ContainerID: ID(run), RestartCount: int32(run), Ready: true,
		State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: Stamp(started)}},
	}
}

// Ended returns the status of a run that has just ended.
func Ended(run, started, finished int, exit int32) corev1.ContainerStatus {
	ended := &corev1.ContainerStateTerminated{
		ContainerID: ID(run),
		StartedAt:   Stamp(started),
		FinishedAt:  Stamp(finished),
		ExitCode:    exit,
		Reason:      "Error",
	}
	if exit == 0 {
		ended.Reason = "Completed"
	}
	return corev1.ContainerStatus{ContainerID: ID(run), RestartCount: int32(run), State: corev1.ContainerState{Terminated: ended}}
}

// After returns status with an ended one as its lastState.
func After(ended, status corev1.ContainerStatus) corev1.ContainerStatus {
	status.LastTerminationState = ended.State
	return status
}

// Waiting returns what a status turns into when the container waits.
func Waiting(ended corev1.ContainerStatus, reason, message string) corev1.ContainerStatus {
	ended.LastTerminationState = ended.State
	ended.State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
	return ended
}

// BackingOff returns an ended status once the kubelet has named its back-off.
func BackingOff(ended corev1.ContainerStatus, backOff string) corev1.ContainerStatus {
	return Waiting(ended, "CrashLoopBackOff", "back-off "+backOff+" restarting failed container=c pod=p_default(uid)")
}

// Seen returns the observation of a pod.
func Seen(at int, pod *corev1.Pod) timeline.Observation {
	return timeline.Observation{At: At(at), Type: timeline.Modified, Pod: pod}
}

// Event returns the observation of a kubelet's event about container "c".
func Event(at, count int, reason, message string) timeline.Observation {
	return timeline.Observation{At: At(at), Type: timeline.Added, Event: &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Name: reason, UID: types.UID(reason + message)},
		InvolvedObject: corev1.ObjectReference{Kind: "Pod", Namespace: "default", Name: "p", UID: "uid", FieldPath: "spec.containers{c}"},
		Type:           corev1.EventTypeWarning,
		Reason:         reason,
		Message:        message,
		Count:          int32(count),
		FirstTimestamp: Stamp(at),
		LastTimestamp:  Stamp(at),
	}}
}

// Log returns the observation of a run's log.
func Log(at, run int, lines ...string) timeline.Observation {
	chunk := &timeline.LogChunk{Pod: "uid", Container: "c", Run: ID(run)}
	for _, text := range lines {
		chunk.Lines = append(chunk.Lines, timeline.LogLine{At: At(at), Text: text})
	}
	return timeline.Observation{At: At(at), Type: timeline.Logged, Log: chunk}
}

// Fold returns the timeline of some observations.
func Fold(observations ...timeline.Observation) *timeline.Timeline {
	var t timeline.Timeline
	for _, o := range observations {
		t.Apply(o)
	}
	return &t
}

// CrashLoop yields a container's runs at the five-minute cap: each running,
// ended with its log and an event, then backing off.
func CrashLoop(runs int) iter.Seq[timeline.Observation] {
	return func(yield func(timeline.Observation) bool) {
		var last corev1.ContainerStatus
		for run := range runs {
			at := run * 305
			ended := Ended(run, at, at+2, 1)
			for _, o := range []timeline.Observation{
				Seen(at, Pod(After(last, Running(run, at)))),
				Seen(at+2, Pod(After(last, ended))),
				Log(at+2, run, "starting", fmt.Sprint("fatal: attempt ", run)),
				Event(at+3, run+1, "BackOff", "Back-off restarting failed container c"),
				Seen(at+15, Pod(BackingOff(ended, "5m0s"))),
			} {
				if !yield(o) {
					return
				}
			}
			last = ended
		}
	}
}

// Sample returns the observation of the memory that container "c" uses.
func Sample(at int, memory int64) timeline.Observation {
	usage := &timeline.Usage{Namespace: "default", Pod: "p", At: At(at), Containers: []timeline.ContainerUsage{{Name: "c", Memory: memory}}}
	return timeline.Observation{At: At(at), Type: timeline.Sampled, Usage: usage}
}
