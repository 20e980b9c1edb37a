package watch

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"podtimeline/watch/timeline"
)

const retryEvery = 500 * time.Millisecond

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

	ctx     context.Context
	cluster *Cluster
	target  Target
	logs    *logs
	// listing is true until the first events have been sent.
	listing atomic.Bool

	sending sync.Mutex
	out     chan timeline.Observation

	mu     sync.Mutex
	pods   map[types.UID]*corev1.Pod // also under a static pod's own UID
	events cache.Indexer
	nodes  map[string]bool
	noted  sync.Map
}

// Watch starts watching the target. It returns once the watch on pods is open,
// so whatever is created afterwards is seen from its first moment.
func (c *Cluster) Watch(ctx context.Context, t Target, options Options) (*Stream, error) {
	out := make(chan timeline.Observation, 1024)
	s := &Stream{C: out, out: out, ctx: ctx, cluster: c, target: t, pods: map[types.UID]*corev1.Pod{}, nodes: map[string]bool{}}
	server, err := c.version(ctx)
	if err != nil {
		return nil, c.Explain(err)
	}
	pods, err := s.openPods()
	if err != nil {
		return nil, c.Explain(err)
	}
	if len(pods.list.(*corev1.PodList).Items) == 0 && !options.Wait {
		pods.fail(nil)
		return nil, c.notFound(ctx, t)
	}
	s.emit(timeline.Observation{Type: timeline.Began, Source: &timeline.Source{
		Context: c.Context, Server: server, Target: t.String(), Workload: t.Name == "",
	}})
	s.logs = newLogs(ctx, c, options.Tail, s.emit, s.note)
	s.listing.Store(true)
	go s.supervise(pods)
	return s, nil
}

// Now returns the time on the cluster's clock.
func (s *Stream) Now() time.Time { return s.cluster.Now() }

// Listing reports whether the pods and events that existed at the start are still being sent.
func (s *Stream) Listing() bool { return s.listing.Load() }

// Busy reports whether events or logs that already exist are still on their way.
func (s *Stream) Busy() bool { return s.listing.Load() || s.logs.busy() || len(s.out) > 0 }

// Focus puts one pod's logs ahead of the others'.
func (s *Stream) Focus(pod types.UID) { s.logs.setFocus(pod) }

func (s *Stream) emit(o timeline.Observation) {
	s.sending.Lock()
	defer s.sending.Unlock()
	o.At = s.Now()
	select {
	case s.out <- o:
	case <-s.ctx.Done():
	}
}

// note says once what the watch cannot see.
func (s *Stream) note(text string) {
	if _, said := s.noted.LoadOrStore(text, true); !said {
		s.emit(timeline.Observation{Type: timeline.Noted, Text: text})
	}
}

func (s *Stream) openPods() (*feed, error) {
	f := &feed{
		link:      s.cluster.link,
		request:   func() *rest.Request { return s.cluster.podRequest(s.target) },
		newList:   func() objectList { return &corev1.PodList{} },
		newObject: func() object { return &corev1.Pod{} },
	}
	return f, f.open(s.ctx)
}

// supervise runs one feed after another and marks the gaps between them.
func (s *Stream) supervise(pods *feed) {
	for resumed := false; pods != nil; resumed = true {
		s.logs.down.Store(false)
		s.catchUp(pods.list.(*corev1.PodList))
		if resumed {
			s.emit(timeline.Observation{Type: timeline.Resumed})
			s.logs.retry()
		}
		current := pods
		pods.start(nil, func(change apiwatch.EventType, o object) {
			s.mu.Lock()
			defer s.mu.Unlock()
			if current.ctx.Err() == nil {
				s.observe(timeline.Type(change), o.(*corev1.Pod))
			}
		})
		go s.watchEvents(pods.ctx)
		<-pods.ctx.Done()
		pods = s.reconnect(pods)
	}
}

// reconnect returns the next feed, or nil when the stream has ended.
func (s *Stream) reconnect(broken *feed) *feed {
	s.logs.down.Store(true)
	reason, since := "", broken.silentSince()
	for err := context.Cause(broken.ctx); s.ctx.Err() == nil; {
		if brief(err) != reason {
			reason = brief(err)
			s.emit(timeline.Observation{Type: timeline.Lost, Text: reason, Since: since})
		}
		sleep(s.ctx, retryEvery)
		if _, err = s.cluster.version(s.ctx); err != nil {
			continue
		}
		var pods *feed
		if pods, err = s.openPods(); err == nil {
			return pods
		}
	}
	return nil
}

// catchUp sends the difference between the pods last seen and a fresh list.
func (s *Stream) catchUp(list *corev1.PodList) {
	s.mu.Lock()
	defer s.mu.Unlock()
	listed := map[types.UID]bool{}
	for i := range list.Items {
		listed[list.Items[i].UID] = true
		list.Items[i].ManagedFields = nil
	}
	for _, pod := range s.pods {
		if !listed[pod.UID] {
			s.observe(timeline.Deleted, pod)
		}
	}
	for i := range list.Items {
		s.observe(timeline.Modified, &list.Items[i])
	}
}

// observe sends one state of a pod, unless it has been sent. The caller holds mu.
func (s *Stream) observe(change timeline.Type, pod *corev1.Pod) {
	last := s.pods[pod.UID]
	same := last != nil && last.ResourceVersion == pod.ResourceVersion && pod.ResourceVersion != ""
	if !s.target.matches(pod) || same && change != timeline.Deleted {
		return
	}
	if last == nil && change != timeline.Deleted {
		change = timeline.Added
	}
	s.emit(timeline.Observation{Type: change, Pod: pod})
	for _, uid := range timeline.EventUIDs(pod) {
		if s.pods[uid] = pod; change == timeline.Deleted {
			delete(s.pods, uid)
		} else if last == nil {
			s.sendHeldEvents(uid)
		}
	}
	s.logs.observe(pod, change == timeline.Deleted)
	if node := pod.Spec.NodeName; node != "" && !s.nodes[node] && len(s.nodes) < maxNodes {
		s.nodes[node] = true
		go s.locate(node)
	}
}

// maxNodes bounds the requests for kubelet versions.
const maxNodes = 20

// locate sends the version of a node's kubelet. Few users may read nodes, and
// without it a restart's window is only wider, so failure is not reported.
func (s *Stream) locate(name string) {
	var node corev1.Node
	if err := getJSON(s.ctx, s.cluster.Core.Get().Resource("nodes").Name(name), &node); err == nil {
		s.emit(timeline.Observation{Type: timeline.Located, Node: &timeline.Node{Name: name, Kubelet: node.Status.NodeInfo.KubeletVersion}})
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
