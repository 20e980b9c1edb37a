package saved

import (
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtimeline/watch/evidence"
	"podtimeline/watch/saved/internal/describe"
	"podtimeline/watch/saved/internal/table"
	"podtimeline/watch/timeline"
)

// completeDescriptions fills in what a description leaves to its events, or to its pods.
func (m *moment) completeDescriptions() {
	owned := map[ref][]*corev1.Pod{}
	for _, d := range m.descriptions {
		if pod, isAPod := podIn(d); isAPod {
			m.completePod(pod, d.Terminating)
			owned[ownerOf(pod)] = append(owned[ownerOf(pod)], pod)
		}
	}
	for _, o := range m.objects {
		if o.Pod != nil && len(m.descriptions) > 0 && m.batch.pods[stateKey{nameOf(o.Pod), true}].pod == nil {
			owned[ownerOf(o.Pod)] = append(owned[ownerOf(o.Pod)], o.Pod)
		}
	}
	for _, d := range m.descriptions {
		if describe.CountPods(d.Object, owned[refOf(d.Object)]) {
			guess := note("A description counts the pods that run, and they are taken for ready. Add `kubectl describe pods` to be sure.")
			guess.Lacks = evidence.Counts
			m.note(guess)
		}
		if set, isASet := d.Object.(*appsv1.ReplicaSet); isASet {
			m.dateReplicaSet(set)
		}
	}
}

// dateReplicaSet takes its creation from its Deployment's event, unless it has been rolled back to since.
func (m *moment) dateReplicaSet(set *appsv1.ReplicaSet) {
	if set.Annotations["deployment.kubernetes.io/revision-history"] != "" {
		return
	}
	for _, e := range m.aged[ownerOf(set)] {
		_, change, isOfIt := strings.Cut(e.Message, "replica set "+set.Name+" ")
		isFromNothing := strings.HasPrefix(e.Message, "Scaled up") && (strings.Contains(change, "from 0") || !strings.Contains(change, "from"))
		if isOfIt && isFromNothing && e.First.Known() && m.anchorOf(ownerOf(set)).within < unanchored {
			set.CreationTimestamp.Time = m.anchorOf(ownerOf(set)).at.Add(-e.First.Least)
		}
		if isOfIt {
			return
		}
	}
}

// completePod gives a described pod the messages that only its events have, and dates its deletion.
func (m *moment) completePod(pod *corev1.Pod, terminating *table.Age) {
	about := refOf(pod)
	a, events := m.anchorOf(about), m.aged[about]
	for _, e := range events {
		if e.First.Known() && (e.Reason == "Scheduled" || e.Reason == "FailedScheduling") && pod.UID == "" {
			pod.CreationTimestamp = earlier(pod.CreationTimestamp, a.at.Add(-e.First.Least))
		}
	}
	for _, e := range distinct(events) {
		takeSchedulersMessage(pod, e)
		takeKubeletsMessage(pod, e)
	}
	if terminating == nil {
		return
	}
	// Until the grace period has ended, its age is "<invalid>", and all that is known is that the deletion came before now.
	ends := a.at.Add(-terminating.Least)
	if !terminating.Known() {
		ends = a.at.Add(time.Duration(*pod.DeletionGracePeriodSeconds) * time.Second)
		for _, e := range events {
			if strings.HasPrefix(e.Message, "Stopping container") && e.Last.Least < ends.Sub(a.at) {
				ends = ends.Add(-e.Last.Least)
				break
			}
		}
	}
	pod.DeletionTimestamp = new(metav1.NewTime(ends))
}

func earlier(known metav1.Time, other time.Time) metav1.Time {
	if known.IsZero() || other.Before(known.Time) {
		return metav1.NewTime(other)
	}
	return known
}

func takeSchedulersMessage(pod *corev1.Pod, e table.Event) {
	for i, c := range pod.Status.Conditions {
		if e.Reason == "FailedScheduling" && c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse {
			pod.Status.Conditions[i].Message = e.Message
		}
	}
}

func takeKubeletsMessage(pod *corev1.Pod, e table.Event) {
	message, isAnError := strings.CutPrefix(e.Message, "Error: ")
	if isOnlyAReason := !strings.Contains(message, " "); isOnlyAReason || !isAnError && e.Reason != "InspectFailed" {
		return
	}
	for _, s := range timeline.Statuses(pod) { // whose copies share their states
		if waiting := s.State.Waiting; waiting != nil && s.Name == containerOf(pod, e) && waiting.Reason != "CrashLoopBackOff" {
			waiting.Message = message
		}
	}
}
