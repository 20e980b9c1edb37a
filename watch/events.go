package watch

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"podtimeline/watch/timeline"
)

const bySubject = "subject"

// watchEvents keeps one watch on events open until ctx ends. Events carry their
// own times, so a break in it loses nothing that the next list does not bring.
func (s *Stream) watchEvents(ctx context.Context) {
	for failures := 0; ctx.Err() == nil; sleep(ctx, 2*time.Second) {
		f := &feed{
			link:      s.cluster.link,
			request:   func() *rest.Request { return s.cluster.eventRequest(s.target) },
			newList:   func() objectList { return &corev1.EventList{} },
			newObject: func() object { return &corev1.Event{} },
		}
		err := f.open(ctx)
		if apierrors.IsForbidden(err) || apierrors.IsNotFound(err) {
			s.note("No right to watch events: probe kills and mount failures cannot be told.")
			s.listing.Store(false)
			return
		}
		if err != nil {
			if failures++; failures == 3 {
				s.note("Events could not be watched for a while: " + brief(err) + ".")
			}
			s.listing.Store(false)
			continue
		}
		failures = 0
		s.runEvents(f)
	}
}

func (s *Stream) runEvents(f *feed) {
	items := f.list.(*corev1.EventList).Items
	for i := range items {
		items[i].ManagedFields = nil
	}
	indexers := cache.Indexers{bySubject: func(o any) ([]string, error) {
		return []string{string(o.(*corev1.Event).InvolvedObject.UID)}, nil
	}}
	left := len(items)
	s.mu.Lock()
	s.events = f.start(indexers, func(change apiwatch.EventType, o object) {
		event := o.(*corev1.Event)
		s.mu.Lock()
		defer s.mu.Unlock()
		named := event.InvolvedObject.UID == "" && s.target.Name != ""
		if change != apiwatch.Deleted && (named || s.pods[event.InvolvedObject.UID] != nil) {
			s.emit(timeline.Observation{Type: timeline.Type(change), Event: event})
		}
		if left--; left == 0 {
			s.listing.Store(false)
		}
	}).GetIndexer()
	if left == 0 {
		s.listing.Store(false)
	}
	s.mu.Unlock()
	<-f.ctx.Done()
}

// sendHeldEvents sends the events that arrived before their pod. The caller holds mu.
func (s *Stream) sendHeldEvents(pod types.UID) {
	if s.events == nil {
		return
	}
	held, _ := s.events.ByIndex(bySubject, string(pod)) // fails only for an unknown index
	for _, event := range held {
		s.emit(timeline.Observation{Type: timeline.Added, Event: event.(*corev1.Event)})
	}
}
