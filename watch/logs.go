package watch

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"podtimeline/watch/timeline"
)

// Bounds on log requests, however many pods there are.
const (
	maxFetches   = 8
	maxFollowers = 12
	maxQueued    = 4096
)

// logs decides which logs to read and when. The kubelet keeps one dead run of a
// container, so the run that died last is read first.
type logs struct {
	ctx     context.Context
	cluster *Cluster
	tail    int
	emit    func(timeline.Observation)
	note    func(string)

	mu                 sync.Mutex
	pods               map[types.UID]*podLogs
	queue              []*run
	fetches, followers int
	starting           int // followers that have not yet sent their first lines
	focus              types.UID
	// down holds requests back during a gap. A server that is still starting refuses
	// them all, which would be taken for a missing right.
	down, forbidden atomic.Bool
}

type podLogs struct {
	object *corev1.Pod
	runs   map[string]*run // those in the status, by container ID
}

// run is the state of one run's log. logs.mu guards the fields below id.
type run struct {
	pod       types.UID
	namespace string
	podName   string
	container string
	id        string

	started, finished time.Time
	queued, failed    bool
	follower          *follower
}

func newLogs(ctx context.Context, c *Cluster, tail int, emit func(timeline.Observation), note func(string)) *logs {
	return &logs{ctx: ctx, cluster: c, tail: tail, emit: emit, note: note, pods: map[types.UID]*podLogs{}}
}

func (l *logs) observe(pod *corev1.Pod, deleted bool) {
	if l.tail == 0 {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	p := l.pods[pod.UID]
	if p == nil {
		p = &podLogs{}
		l.pods[pod.UID] = p
	}
	p.object = pod
	l.plan(p, true)
	if deleted {
		delete(l.pods, pod.UID)
	}
}

// plan queues a pod's runs that have ended and follows those that go on. fresh
// means that its status has only just arrived.
func (l *logs) plan(p *podLogs, fresh bool) {
	old := p.runs
	p.runs = nil
	track := func(container, id string, started time.Time) *run {
		r := old[id]
		if r == nil {
			r = &run{pod: p.object.UID, namespace: p.object.Namespace, podName: p.object.Name, container: container, id: id, started: started}
		}
		if p.runs == nil {
			p.runs = map[string]*run{}
		}
		p.runs[id] = r
		return r
	}
	for _, s := range timeline.Statuses(p.object) {
		for _, ended := range []*corev1.ContainerStateTerminated{s.LastTerminationState.Terminated, s.State.Terminated} {
			if ended == nil || ended.ContainerID == "" {
				continue
			}
			if r := track(s.Name, ended.ContainerID, ended.StartedAt.Time); !r.queued {
				r.queued, r.finished = true, ended.FinishedAt.Time
				l.enqueue(r)
			}
		}
		if s.State.Running != nil && s.ContainerID != "" {
			if r := track(s.Name, s.ContainerID, s.State.Running.StartedAt.Time); r.follower == nil && (l.followers < maxFollowers || r.pod == l.focus) {
				l.startFollower(r, fresh)
			}
		}
	}
}

func (l *logs) enqueue(r *run) {
	i, _ := slices.BinarySearchFunc(l.queue, r, func(a, b *run) int { return a.finished.Compare(b.finished) })
	if l.queue = slices.Insert(l.queue, i, r); len(l.queue) > maxQueued {
		go l.send(l.queue[0], timeline.LogChunk{Lost: "too many runs ended at once"})
		l.queue = slices.Delete(l.queue, 0, 1)
	}
	if l.fetches < maxFetches {
		l.fetches++
		go func() {
			for r := l.next(); r != nil; r = l.next() {
				l.fetch(r)
			}
		}()
	}
}

// next takes the most urgent run off the queue, or ends the worker.
func (l *logs) next() *run {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.queue) == 0 || l.ctx.Err() != nil {
		l.fetches--
		return nil
	}
	i := slices.IndexFunc(l.queue, func(r *run) bool { return r.pod == l.focus })
	if i < 0 {
		i = len(l.queue) - 1
	}
	r := l.queue[i]
	l.queue = slices.Delete(l.queue, i, i+1)
	return r
}

// retry asks again for the logs that a broken connection cost.
func (l *logs) retry() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, p := range l.pods {
		for _, r := range p.runs {
			if r.failed {
				r.failed = false
				l.enqueue(r)
			}
		}
	}
}

func (l *logs) setFocus(pod types.UID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if old := l.pods[l.focus]; old != nil && l.focus != pod && l.followers > maxFollowers {
		for _, r := range old.runs {
			if r.follower != nil && !r.queued {
				r.follower.cancel()
				r.follower = nil
			}
		}
	}
	if l.focus = pod; l.pods[pod] != nil {
		l.plan(l.pods[pod], false)
	}
}

func (l *logs) busy() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.fetches+l.starting > 0
}

// status returns the latest status of a run's container; it is empty once the pod has gone.
func (l *logs) status(r *run) corev1.ContainerStatus {
	l.mu.Lock()
	defer l.mu.Unlock()
	if p := l.pods[r.pod]; p != nil {
		return r.statusIn(p.object)
	}
	return corev1.ContainerStatus{}
}

func (r *run) statusIn(pod *corev1.Pod) corev1.ContainerStatus {
	for _, s := range timeline.Statuses(pod) {
		if s.Name == r.container {
			return s
		}
	}
	return corev1.ContainerStatus{}
}

func (l *logs) send(r *run, chunk timeline.LogChunk) {
	chunk.Pod, chunk.Container, chunk.Run, chunk.Keep = r.pod, r.container, r.id, l.tail
	l.emit(timeline.Observation{Type: timeline.Logged, Log: &chunk})
}
