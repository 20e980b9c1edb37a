package watch

import (
	"context"
	"errors"
	"sync"
	"time"

	"podtimeline/watch/timeline"
)

const (
	// batchEvery is how often a followed log's new lines are sent.
	batchEvery = 200 * time.Millisecond
	// A log that brings more than floodBytes in one batch is not followed but sampled:
	// its last lines are read every refollowEvery.
	floodBytes    = 128 << 10
	refollowEvery = 2 * time.Second
)

var (
	errFlood   = errors.New("too much output to follow")
	errMovedOn = errors.New("the run is no longer the current one")
)

// follower streams the log of a run that goes on.
type follower struct {
	*logs
	run    *run
	cancel context.CancelFunc
	done   chan struct{}
	// started tells logs, once, that the first lines are no longer on their way.
	started func()
	// fresh means that the watch has only just shown the run, so its status can be trusted.
	fresh bool
	// said is set once lines, or why there are none, have been sent.
	said bool
	// whole means that it read to the end of the log; valid once done is closed.
	whole bool
}

// startFollower is called with mu held.
func (l *logs) startFollower(r *run, fresh bool) {
	ctx, cancel := context.WithCancel(l.ctx)
	count := func(n *int) func() {
		*n++
		return sync.OnceFunc(func() {
			l.mu.Lock()
			defer l.mu.Unlock()
			*n--
		})
	}
	f := &follower{logs: l, run: r, cancel: cancel, done: make(chan struct{}), started: count(&l.starting), fresh: fresh}
	r.follower = f
	ended := count(&l.followers)
	go func() {
		defer close(f.done)
		defer ended()
		defer f.started()
		defer cancel()
		f.keepFollowing(ctx)
	}()
}

// stopFollower ends a run's follower and reports whether it had read the whole log.
func (l *logs) stopFollower(r *run) bool {
	l.mu.Lock()
	f := r.follower
	l.mu.Unlock()
	if f == nil {
		return false
	}
	f.cancel()
	<-f.done
	return f.whole
}

func (f *follower) keepFollowing(ctx context.Context) {
	for ; ctx.Err() == nil; sleep(ctx, refollowEvery) {
		if s := f.status(f.run); s.State.Running == nil || s.ContainerID != f.run.id {
			return
		}
		err := f.follow(ctx)
		if !errors.Is(err, errMovedOn) {
			f.whole = err == nil
		}
		if !f.said && err != nil && !errors.Is(err, errMovedOn) && ctx.Err() == nil {
			f.say(timeline.LogChunk{Lost: brief(err)})
		}
		if f.started(); errors.Is(err, errNoRight) {
			return
		}
		f.fresh = false
	}
}

func (f *follower) say(chunk timeline.LogChunk) {
	f.send(f.run, chunk)
	f.said = true
	f.started()
}

// follow sends a run's last lines and then each batch of new ones, until the stream ends.
func (f *follower) follow(ctx context.Context) error {
	stream, hangUp := context.WithCancel(ctx)
	defer hangUp()
	lines, ended := make(chan timeline.LogLine), make(chan error, 1)
	go func() {
		ended <- f.read(stream, f.run, currentSlot, true, func(line timeline.LogLine) {
			select {
			case lines <- line:
			case <-stream.Done():
			}
		})
	}()
	var batch []timeline.LogLine
	var size, count int
	var verified bool
	due := time.After(batchEvery)
	// flush sends the batch, and returns then unless the lines are another run's.
	flush := func(then error) error {
		if !verified && len(batch) > 0 && !f.owns(ctx, batch[0]) {
			return errMovedOn
		}
		if len(batch) > 0 || !f.said && then == nil {
			f.say(timeline.LogChunk{Lines: timeline.Tail(batch, f.tail), Append: verified})
		}
		verified, batch, size, due = verified || len(batch) > 0, nil, 0, nil
		return then
	}
	for {
		select {
		case line := <-lines:
			batch, size, count = append(batch, line), size+len(line.Text)+len(time.RFC3339Nano), count+1
			if size > floodBytes && count > f.tail {
				hangUp()
				return flush(errFlood)
			}
			if count%64 == 0 {
				batch = timeline.Tail(batch, f.tail)
			}
			if due == nil {
				due = time.After(batchEvery)
			}
		case <-due:
			if err := flush(nil); err != nil {
				return err
			}
		case err := <-ended:
			return flush(err)
		}
	}
}

// owns reports whether a stream that began with first is the run's own, and not
// the next one's. It gives the status time to catch up with the kubelet.
func (f *follower) owns(ctx context.Context, first timeline.LogLine) bool {
	r := f.run
	sleep(ctx, statusLag)
	s := f.status(r)
	if !f.fresh { // the watch may be behind or down
		pods, err := f.cluster.Pods(ctx, Target{Namespace: r.namespace, Name: r.podName})
		if err != nil || len(pods) == 0 {
			return false
		}
		s = r.statusIn(&pods[0])
	}
	// A cancelled wait proves nothing; the final read of the log takes over.
	return ctx.Err() == nil && !first.At.Before(r.started.Add(-time.Second)) &&
		(slotOf(s, r.id) == currentSlot || first.At.Before(successorStart(s, r.id).Add(-stampSlack)))
}
