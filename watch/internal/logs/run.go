package logs

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"podtimeline/watch/timeline"
)

// pod is guarded by Capture.mu.
type pod struct {
	object  *corev1.Pod
	deleted bool
	runs    map[string]*run // those in the status, by container ID
}

// run is one start of a container.
type run struct {
	pod       *pod
	uid       types.UID
	name      types.NamespacedName
	container string
	id        string
	started   time.Time

	// Capture.mu guards the rest.
	ended    bool
	finished time.Time
	// ownUntil is the time of the latest line known to be this run's.
	ownUntil time.Time
	follower *follower
	// due is when the log may next be asked for, and failures how often that has failed.
	due      time.Time
	failures int
	lost     string // the reason last sent
}

// trackRuns brings p.runs up to date with the status, and returns those that have newly ended.
func (p *pod) trackRuns() (ended []*run) {
	old := p.runs
	p.runs = nil
	track := func(container, id string, started time.Time) *run {
		r := old[id]
		if r == nil {
			name := types.NamespacedName{Namespace: p.object.Namespace, Name: p.object.Name}
			r = &run{pod: p, uid: p.object.UID, name: name, container: container, id: id, started: started}
		}
		if p.runs == nil {
			p.runs = map[string]*run{}
		}
		p.runs[id] = r
		return r
	}
	for _, s := range timeline.Statuses(p.object) {
		for _, end := range []*corev1.ContainerStateTerminated{s.LastTerminationState.Terminated, s.State.Terminated} {
			if end == nil || end.ContainerID == "" {
				continue
			}
			if r := track(s.Name, end.ContainerID, end.StartedAt.Time); !r.ended {
				r.ended, r.finished = true, end.FinishedAt.Time
				ended = append(ended, r)
			}
		}
		if s.State.Running != nil && s.ContainerID != "" {
			track(s.Name, s.ContainerID, s.State.Running.StartedAt.Time)
		}
	}
	return ended
}

// dropFollowers gives up the followers of the runs that go on.
func (p *pod) dropFollowers() {
	for _, r := range p.runs {
		if r.follower != nil && !r.ended {
			r.follower.cancel()
			r.follower = nil
		}
	}
}

// status returns the latest status of the run's container. The caller holds Capture.mu.
func (r *run) status() status { return statusIn(r.pod.object, r.container) }

// snapshot returns the latest status of a run's container, and whether its pod is still there.
func (c *Capture) snapshot(r *run) (_ status, exists bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return r.status(), !r.pod.deleted
}
