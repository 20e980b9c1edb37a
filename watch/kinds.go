package watch

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"

	"podtimeline/watch/internal/feed"
)

// watched is a kind of object that a Stream has a feed for.
type watched struct {
	feed.Kind
	query   func(Target) feed.Query
	observe func(*Stream, apiwatch.EventType, feed.Object)
	// without says what is missing while an optional kind cannot be watched. It is
	// empty for the required kind, whose loss is a gap.
	without string
}

const (
	podsResource   = "pods"
	eventsResource = "events"
	// bySubject indexes events by the UID of the object that they are about.
	bySubject = "subject"
)

var podKind = feed.Kind{
	Resource:  podsResource,
	NewObject: func() feed.Object { return &corev1.Pod{} },
	NewList:   func() runtime.Object { return &corev1.PodList{} },
}

var eventKind = feed.Kind{
	Resource:  eventsResource,
	NewObject: func() feed.Object { return &corev1.Event{} },
	NewList:   func() runtime.Object { return &corev1.EventList{} },
	Indexers: cache.Indexers{bySubject: func(o any) ([]string, error) {
		return []string{string(o.(*corev1.Event).InvolvedObject.UID)}, nil
	}},
}

// The required kind is opened first. Events carry their own times, so a break in
// their feed loses nothing that it does not bring later.
var watchedKinds = []watched{
	{Kind: podKind, query: Target.podQuery, observe: (*Stream).observePod},
	{Kind: eventKind, query: Target.eventQuery, observe: (*Stream).observeEvent, without: "probe kills and mount failures cannot be told"},
}

func (k watched) required() bool { return k.without == "" }
