package watch

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"podtimeline/watch/internal/feed"
	"podtimeline/watch/timeline"
)

// Options adjust a watch.
type Options struct {
	// Wait allows a target that has no pod yet.
	Wait bool
	// Tail is the number of lines kept of each run's log; with 0 no log is read.
	Tail int
}

// Stream is a watch in progress. It lasts until the context given to Watch ends.
type Stream struct {
	// C carries the observations in order. It is never closed.
	C <-chan timeline.Observation

	cluster *Cluster
	target  Target
	outbox  *outbox
	feeds   map[string]*feed.Feed // by resource
	logs    logCapture
	nodes   *nodeFinder
	opening *opening

	// unlisted counts the feeds whose first list is still on its way, and listEnd is
	// the number of observations that had been sent when the latest of them ended.
	unlisted atomic.Int32
	listEnd  atomic.Int64

	// mu keeps a pod's events from being sent before the pod.
	mu sync.Mutex
	// pods has those that were sent, also under a static pod's own UID: true until they are deleted.
	pods    map[types.UID]bool
	deleted []types.UID // the latest, oldest first
}

// Watch starts watching the target. It returns once the watch on pods is open, or a
// long list is under way. Whatever is created afterwards is seen from its first moment.
func (c *Cluster) Watch(ctx context.Context, t Target, options Options) (*Stream, error) {
	server, err := c.link.Version(ctx)
	if err != nil {
		return nil, c.Explain(err)
	}
	running, stop := context.WithCancel(ctx)
	s := c.newStream(running, t, options)
	s.opening = newOpening(func() {
		source := timeline.Source{Context: c.Context, Server: server, Target: t.String(), Workload: t.Name == ""}
		s.outbox.send(timeline.Observation{Type: timeline.Began, Source: &source})
	})
	go s.outbox.keepPulse()
	s.runFeeds(running, true)
	switch found, err := s.opening.await(ctx); {
	case err != nil:
		stop()
		return nil, c.Explain(err)
	case !found && !options.Wait:
		stop()
		return nil, c.notFound(ctx, t)
	}
	context.AfterFunc(ctx, stop)
	s.runFeeds(running, false)
	go s.nodes.run(running)
	return s, nil
}

func (c *Cluster) newStream(ctx context.Context, t Target, options Options) *Stream {
	out := newOutbox(ctx, c.link)
	s := &Stream{
		C: out.out, cluster: c, target: t, outbox: out,
		feeds: map[string]*feed.Feed{},
		logs:  c.captureLogs(ctx, out, options.Tail),
		nodes: newNodeFinder(c, out),
		pods:  map[types.UID]bool{},
	}
	for _, kind := range watchedKinds {
		s.feeds[kind.Resource] = feed.New(ctx, c.link, kind.Kind, kind.query(t), s.handlerFor(kind))
		s.unlisted.Add(1)
	}
	out.onOnline = s.logs.SetOnline
	out.onPause = func() {
		for _, f := range s.feeds {
			f.Restart()
		}
	}
	return s
}

func (s *Stream) runFeeds(ctx context.Context, required bool) {
	for _, kind := range watchedKinds {
		if kind.required() == required {
			go s.feeds[kind.Resource].Run(ctx)
		}
	}
}

// Now returns the time on the cluster's clock.
func (s *Stream) Now() time.Time { return s.outbox.now() }

// Listing reports whether the pods and events that existed at the start have yet to be received from C.
func (s *Stream) Listing() bool {
	return s.unlisted.Load() > 0 || s.listEnd.Load() > 0 && s.outbox.received() < s.listEnd.Load()
}

// Busy reports whether changes, events or logs that already exist are still on their way.
func (s *Stream) Busy() bool {
	return s.Listing() || s.outbox.down.Load() || s.logs.Busy() || len(s.C) > 0
}

// Focus puts one pod's logs ahead of the others'.
func (s *Stream) Focus(pod types.UID) { s.logs.Focus(pod) }
