package timelinetest

import (
	"flag"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"

	"podtimeline/watch/kinds"
	"podtimeline/watch/timeline"
)

// Hostile is text that would break a screen or an SVG if it were passed through.
const Hostile = "\x1b[2J\x1b]0;title\a<b>&\"红色\"\r\nnext\tline\u009b31m\u202e\x00 👩‍👩‍👧 e\u0301"

// Check runs a property with a fixed seed, unless -rapid.seed gives another.
func Check(t rapid.TB, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		if err := seed.Value.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

func pick[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "") }

// Observations draws any stream at all, whether or not a cluster could send it.
func Observations(t *rapid.T) (observations []timeline.Observation) {
	now := 0
	for range rapid.IntRange(0, 40).Draw(t, "observations") {
		now += pick(t, 0, 0, 1, 2, 15, 300, -5, 100000)
		o := timeline.Observation{At: At(now), Type: pick(t, timeline.Lost, timeline.Resumed, timeline.Noted), Text: Hostile}
		switch pick(t, "pod", "pod", "pod", "pod", "event", "event", "log", "object", "object", "sample", "other") {
		case "pod":
			o = Seen(now, randomPod(t, now))
			o.Type = pick(t, timeline.Modified, timeline.Modified, timeline.Modified, timeline.Modified, timeline.Added, timeline.Deleted)
		case "event":
			o = Event(now, pick(t, 0, 1, 2, 9), pick(t, "Killing", "Unhealthy", "Failed", "Pulling", "Pulled", "Evicted", "FailedMount",
				"FailedKillPod", Hostile),
				pick(t, "Container c failed liveness probe", "Liveness probe failed: "+Hostile, "Failed to pull image", Hostile))
			o.Event.FirstTimestamp = randomStamp(t, now)
		case "object":
			o = SeenObject(now, randomObject(t, now))
			o.Type = pick(t, timeline.Modified, timeline.Modified, timeline.Modified, timeline.Deleted)
		case "sample": // a few in a row, as a trend needs
			rise := pick[int64](t, 0, 8<<20)
			for i := range int64(3) {
				observations, now = append(observations, Sample(now, (1+i)*rise+1)), now+15
			}
			o = Sample(now, 4*rise+1)
		case "log":
			o = Log(now, pick(t, 0, 1, 2), Hostile, "")
			o.Log.Append, o.Log.Lost = pick(t, true, false), pick(t, "", "", Hostile)
		}
		observations = append(observations, o)
	}
	return observations
}

func randomStamp(t *rapid.T, now int) metav1.Time {
	never, epoch := metav1.Time{}, metav1.NewTime(time.Unix(0, 0))
	return pick(t, Stamp(now), Stamp(now), Stamp(now-1), Stamp(now-20), Stamp(now-700), Stamp(now+50), never, epoch)
}

func randomPod(t *rapid.T, now int) *corev1.Pod {
	pod := Pod(randomStatus(t, now))
	pod.UID = pick[types.UID](t, "uid", "uid", "uid", "uid", "other", "")
	if pod.UID != "uid" {
		pod.Name, pod.CreationTimestamp = pick(t, "p", Hostile), randomStamp(t, now)
	}
	pod.OwnerReferences = Meta("", 0, pick[kinds.Object](t, nil, nil, ReplicaSet(randomDeployment(t), 1, 0), randomJob(t))).OwnerReferences
	pod.Spec.RestartPolicy = pick(t, corev1.RestartPolicyAlways, corev1.RestartPolicyNever, corev1.RestartPolicyOnFailure)
	pod.Status.Phase = pick(t, corev1.PodRunning, corev1.PodRunning, corev1.PodPending, corev1.PodFailed, "")
	pod.Status.Reason = pick(t, "", "", "", "Evicted", Hostile)
	pod.Status.Conditions = []corev1.PodCondition{{
		Type: pick(t, corev1.PodReady, corev1.PodScheduled, corev1.PodInitialized), Status: pick(t, corev1.ConditionTrue, corev1.ConditionFalse),
		LastTransitionTime: randomStamp(t, now),
	}}
	switch pick(t, "plain", "plain", "probed", "init", "deleting", "empty", "limited", "unplaced") {
	case "limited":
		pod.Spec.Containers[0].Resources.Limits = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("64Mi")}
	case "unplaced":
		pod.Spec.NodeName, pod.Spec.NodeSelector = "", map[string]string{"disk": "ssd"}
		pod.Status.Conditions = pick(t, nil, []corev1.PodCondition{{
			Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Message: "1 node(s) didn't match Pod's node affinity/selector",
		}})
	case "probed":
		pod.Spec.Containers[0].ReadinessProbe, pod.Spec.Containers[0].LivenessProbe = &corev1.Probe{}, &corev1.Probe{}
	case "init":
		status := randomStatus(t, now)
		status.Name = pick(t, "i", Hostile)
		pod.Spec.InitContainers, pod.Status.InitContainerStatuses = []corev1.Container{{Name: status.Name}}, []corev1.ContainerStatus{status}
	case "deleting":
		pod.DeletionTimestamp, pod.Finalizers = new(randomStamp(t, now)), []string{Hostile}
	case "empty":
		pod.Spec.Containers = nil
	}
	return pod
}

func randomStatus(t *rapid.T, now int) corev1.ContainerStatus {
	state := func() (s corev1.ContainerState) {
		switch pick(t, "running", "terminated", "terminated", "waiting", "none") {
		case "running":
			s.Running = &corev1.ContainerStateRunning{StartedAt: randomStamp(t, now)}
		case "terminated":
			s.Terminated = &corev1.ContainerStateTerminated{
				ContainerID: pick(t, "", ID(0), ID(1), ID(2), ID(now)),
				StartedAt:   randomStamp(t, now),
				FinishedAt:  randomStamp(t, now),
				Message:     pick(t, "", Hostile),
				ExitCode:    pick[int32](t, 0, 1, 137, -1),
				Reason:      pick(t, "Error", "OOMKilled", "StartError", "ContainerStatusUnknown", "", Hostile),
			}
		case "waiting":
			s.Waiting = &corev1.ContainerStateWaiting{
				Reason:  pick(t, "CrashLoopBackOff", "ImagePullBackOff", "ContainerCreating", Hostile),
				Message: pick(t, "back-off 40s restarting", Hostile),
			}
		}
		return s
	}
	return corev1.ContainerStatus{
		ContainerID: pick(t, "", ID(0), ID(1), ID(2), ID(now)), RestartCount: pick[int32](t, 0, 1, 2, 3, 4000, -1), Ready: pick(t, true, false),
		State: state(), LastTerminationState: state(),
	}
}

func randomObject(t *rapid.T, now int) kinds.Object {
	switch pick(t, "deployment", "replicaset", "job", "node", "node", "configmap") {
	case "deployment":
		return randomDeployment(t)
	case "replicaset":
		set := ReplicaSet(randomDeployment(t), pick(t, 1, 2), pick(t, 0, now))
		refusal := appsv1.ReplicaSetCondition{Type: appsv1.ReplicaSetReplicaFailure, Status: "True", Reason: "FailedCreate", Message: Hostile}
		set.Status.Conditions = pick(t, nil, []appsv1.ReplicaSetCondition{refusal})
		return set
	case "job":
		return randomJob(t)
	case "node":
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node", Labels: map[string]string{"disk": "ssd"}}}
		node.Spec.Unschedulable, node.Status.NodeInfo.BootID = pick(t, true, false), pick(t, "first", "second")
		node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: pick[corev1.ConditionStatus](t, "True", "Unknown")}}
		return node
	}
	return ConfigMap(pick(t, "fast", Hostile))
}

func randomDeployment(t *rapid.T) *appsv1.Deployment {
	d := Deployment("web", pick[int32](t, 0, 1), Template("MODE", pick(t, "old", "new")))
	d.Generation, d.Spec.Paused = pick[int64](t, 1, 2), pick(t, false, false, true)
	d.Status.UpdatedReplicas, d.Status.AvailableReplicas = 1, pick[int32](t, 0, 1)
	return d
}

func randomJob(t *rapid.T) *batchv1.Job {
	job := &batchv1.Job{ObjectMeta: Meta("job", 0, nil), Spec: batchv1.JobSpec{Template: Template("MODE", "old")}}
	end := pick(t, "", batchv1.JobComplete, batchv1.JobFailed, batchv1.JobFailureTarget)
	job.Status.Conditions = []batchv1.JobCondition{{Type: end, Status: corev1.ConditionTrue}}
	return job
}
