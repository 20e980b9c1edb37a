package watch

import (
	"context"
	"fmt"
	"sync"
	"time"

	apiwatch "k8s.io/apimachinery/pkg/watch"

	"podtimeline/watch/internal/feed"
	"podtimeline/watch/internal/link"
)

// noteAfter is how long an optional feed may fail by itself before that is worth a note.
const noteAfter = 5 * time.Second

func (s *Stream) handlerFor(kind watched) feed.Handler {
	common := handler{stream: s, kind: kind, endListing: sync.OnceFunc(func() {
		s.listEnd.Store(s.outbox.sent.Load())
		s.unlisted.Add(-1)
	})}
	if kind.required() {
		return requiredHandler{common}
	}
	return &optionalHandler{handler: common}
}

type handler struct {
	stream     *Stream
	kind       watched
	endListing func()
}

// requiredHandler turns its feed's loss into a gap.
type requiredHandler struct{ handler }

func (h requiredHandler) Changed(change apiwatch.EventType, o feed.Object) {
	h.stream.opening.podArrives()
	h.kind.observe(h.stream, change, o)
}

func (h requiredHandler) Listed() {
	h.stream.opening.begin()
	h.endListing()
}

func (h requiredHandler) Watching() { h.stream.opening.decide(nil) }

func (h requiredHandler) Lost(cause error, since time.Time) {
	h.stream.opening.failed(cause)
	h.stream.outbox.lose(link.Brief(cause), since)
}

func (h requiredHandler) Live(attempt context.Context) { h.stream.outbox.resume(attempt) }

// optionalHandler turns its feed's loss into a note, and takes that back when the feed is.
type optionalHandler struct {
	handler
	listed bool
}

func (h *optionalHandler) Changed(change apiwatch.EventType, o feed.Object) {
	h.kind.observe(h.stream, change, o)
}

func (h *optionalHandler) Listed() {
	h.listed = true
	h.endListing()
}

func (*optionalHandler) Watching() {}

func (h *optionalHandler) Lost(cause error, since time.Time) {
	defer h.endListing()
	out, resource := h.stream.outbox, h.kind.Resource
	// While the required feed is down too, its gap says all there is to say.
	failingAlone := min(out.link.Now().Sub(since), out.link.Now().Sub(out.liveSince()))
	switch {
	case feed.IsRefusal(cause) && (!h.listed || !out.down.Load()):
		out.note(resource, fmt.Sprintf("No right to watch %s: %s.", resource, h.kind.without))
	case !h.listed, failingAlone > noteAfter:
		out.note(resource, fmt.Sprintf("Cannot watch %s (%s): %s.", resource, link.Brief(cause), h.kind.without))
	}
}

func (h *optionalHandler) Live(context.Context) { h.stream.outbox.note(h.kind.Resource, "") }
