package watch

import (
	"context"
	"errors"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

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

var errFlood = errors.New("too much output to follow")

// follower streams the log of a run that goes on.
type follower struct {
	cancel context.CancelFunc
	done   chan struct{}
	whole  bool // it read to the end of the log; valid once done is closed
}

// startFollower is called with mu held.
func (l *logs) startFollower(r *run) {
	ctx, cancel := context.WithCancel(l.ctx)
	f := &follower{cancel: cancel, done: make(chan struct{})}
	r.follower = f
	l.followers++
	l.starting++
	started := sync.OnceFunc(func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.starting--
	})
	go func() {
		defer close(f.done)
		defer cancel()
		for ; ctx.Err() == nil && l.running(r); sleep(ctx, refollowEvery) {
			err := l.follow(ctx, r, started)
			started()
			if f.whole = err == nil; apierrors.IsForbidden(err) {
				l.forbid()
				break
			}
		}
		started()
		l.mu.Lock()
		defer l.mu.Unlock()
		l.followers--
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

func (l *logs) running(r *run) bool {
	s := l.status(r)
	return s.State.Running != nil && s.ContainerID == r.id
}

// follow sends a run's last lines and then each batch of new ones, until the stream ends.
func (l *logs) follow(ctx context.Context, r *run, started func()) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	lines, ended := make(chan timeline.LogLine), make(chan error, 1)
	go func() {
		ended <- l.read(ctx, r, currentSlot, true, func(line timeline.LogLine) {
			select {
			case lines <- line:
			case <-ctx.Done():
			}
		})
	}()
	var batch []timeline.LogLine
	var size int
	var sent, verified bool
	// The first lines wait for the status, in case the kubelet had moved on to the next run.
	due := time.After(statusLag)
	flush := func() bool {
		if verified = verified || len(batch) > 0 && l.stillCurrent(r, batch[0]); len(batch) > 0 && !verified {
			return false
		}
		if len(batch) > 0 {
			l.send(r, timeline.LogChunk{Lines: timeline.Tail(batch, l.tail), Append: sent})
			sent = true
		}
		started()
		batch, size, due = nil, 0, nil
		return true
	}
	for {
		select {
		case line := <-lines:
			batch, size = append(batch, line), size+len(line.Text)+len(time.RFC3339Nano)
			if size > floodBytes && len(batch) > l.tail {
				cancel(errFlood)
				if !verified {
					sleep(l.ctx, statusLag)
				}
				flush()
				return errFlood
			}
			if len(batch)%64 == 0 && size > 2*timeline.MaxRunBytes {
				batch = timeline.Tail(batch, 0)
			}
			if due == nil {
				due = time.After(batchEvery)
			}
		case <-due:
			if !flush() {
				return errPruned
			}
		case err := <-ended:
			if !verified {
				sleep(ctx, statusLag)
			}
			if !flush() || !sent && err == nil {
				return errPruned
			}
			return err
		}
	}
}

// stillCurrent reports whether a stream that began with first is r's own.
func (l *logs) stillCurrent(r *run, first timeline.LogLine) bool {
	s := l.status(r)
	if first.At.Before(r.started.Add(-time.Second)) {
		return false
	}
	return slotOf(s, r.id) == currentSlot || first.At.Before(successorStart(s, r.id).Add(-stampSlack))
}
