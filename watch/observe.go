package watch

import (
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	apiwatch "k8s.io/apimachinery/pkg/watch"

	"podtimeline/watch/internal/feed"
	"podtimeline/watch/timeline"
)

func (s *Stream) observePod(change apiwatch.EventType, o feed.Object) {
	pod, deleted := o.(*corev1.Pod), change == apiwatch.Deleted
	if !s.target.matches(pod) {
		return
	}
	s.sendPod(timeline.Type(change), pod)
	s.logs.Observe(pod, deleted)
	s.nodes.find(pod.Spec.NodeName)
	// The server keeps a pod's events for an hour, and in a churning namespace they would fill the memory.
	if deleted {
		for _, event := range s.eventsOf(pod) {
			s.feeds[eventsResource].Forget(event)
		}
	}
}

// sendPod follows a new pod with the events that arrived before it.
func (s *Stream) sendPod(change timeline.Type, pod *corev1.Pod) {
	s.mu.Lock()
	defer s.mu.Unlock()
	isNew := !s.pods[pod.UID]
	s.outbox.send(timeline.Observation{Type: change, Pod: pod})
	for _, uid := range timeline.EventUIDs(pod) {
		if s.pods[uid] = change != timeline.Deleted; change == timeline.Deleted {
			s.rememberDeleted(uid)
		}
	}
	if isNew {
		for _, event := range s.eventsOf(pod) {
			s.outbox.send(timeline.Observation{Type: timeline.Added, Event: event.(*corev1.Event)})
		}
	}
}

// rememberDeleted keeps a pod's UID for a while, since its last events can come after its deletion.
func (s *Stream) rememberDeleted(uid types.UID) {
	const remembered = 1000
	if s.deleted = append(s.deleted, uid); len(s.deleted) <= remembered {
		return
	}
	if oldest := s.deleted[0]; !s.pods[oldest] {
		delete(s.pods, oldest)
	}
	s.deleted = s.deleted[1:]
}

func (s *Stream) eventsOf(pod *corev1.Pod) (events []feed.Object) {
	for _, uid := range timeline.EventUIDs(pod) {
		events = append(events, s.feeds[eventsResource].ByIndex(bySubject, string(uid))...)
	}
	return events
}

func (s *Stream) observeEvent(change apiwatch.EventType, o feed.Object) {
	if change == apiwatch.Deleted { // an event that expires still happened
		return
	}
	event := o.(*corev1.Event)
	s.mu.Lock()
	defer s.mu.Unlock()
	chosenByName := event.InvolvedObject.UID == "" && s.target.Name != ""
	if _, sent := s.pods[event.InvolvedObject.UID]; sent || chosenByName {
		s.outbox.send(timeline.Observation{Type: timeline.Type(change), Event: event})
	}
	const recent = 10 * time.Second
	justStarted := event.Reason == "Started" && change == apiwatch.Added && s.Now().Sub(event.FirstTimestamp.Time) < recent
	if _, container, ok := strings.Cut(event.InvolvedObject.FieldPath, "{"); ok && justStarted {
		s.logs.Started(event.InvolvedObject.UID, strings.TrimSuffix(container, "}"))
	}
}
