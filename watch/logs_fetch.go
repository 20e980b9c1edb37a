package watch

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/timeline"
)

const (
	// statusLag is how far the status seen here can trail the kubelet's own.
	statusLag = 300 * time.Millisecond
	// stampSlack is how far a line's timestamp can fall outside its run.
	stampSlack = 250 * time.Millisecond
	fetchTries = 4
)

// A log request cannot name a run. It asks for the current or the previous one,
// and the kubelet decides which that is when the request arrives.
type slot int

const (
	noSlot slot = iota
	currentSlot
	previousSlot
)

func slotOf(s corev1.ContainerStatus, id string) slot {
	last := s.LastTerminationState.Terminated
	switch {
	case s.State.Running != nil && s.ContainerID == id, s.State.Terminated != nil && s.State.Terminated.ContainerID == id:
		return currentSlot
	case last != nil && last.ContainerID == id:
		return previousSlot
	}
	return noSlot
}

// fetch reads the log of a run that has ended, and sends it or the reason it is lost.
func (l *logs) fetch(r *run) {
	lines, err := l.fetchOwn(r)
	followed := l.stopFollower(r)
	switch {
	case err == nil:
		l.send(r, timeline.LogChunk{Lines: lines})
	case !followed:
		l.mu.Lock()
		r.failed = !errors.Is(err, errPruned) && !errors.Is(err, errNoRight)
		l.mu.Unlock()
		l.send(r, timeline.LogChunk{Lost: brief(err)})
	}
}

func (l *logs) fetchOwn(r *run) (lines []timeline.LogLine, err error) {
	for try := 1; try <= fetchTries && l.ctx.Err() == nil; try++ {
		before := l.status(r)
		asked := slotOf(before, r.id)
		if asked == noSlot {
			return nil, errPruned
		}
		lines, err = l.readAll(r, asked)
		switch {
		case errors.Is(err, errNoRight):
			return nil, err
		case err == nil && l.owns(r, lines, before):
			return lines, nil
		case err == nil:
			err = errors.New("a restart came between the status and the request")
		case errors.Is(err, errPruned):
			if sleep(l.ctx, statusLag); slotOf(l.status(r), r.id) == asked {
				return nil, err
			}
		default:
			sleep(l.ctx, time.Duration(try)*retryEvery)
		}
	}
	return nil, errors.Join(err, l.ctx.Err())
}

func (l *logs) readAll(r *run, s slot) (lines []timeline.LogLine, err error) {
	ctx, cancel := context.WithTimeout(l.ctx, slowPatience)
	defer cancel()
	err = l.read(ctx, r, s, false, func(line timeline.LogLine) {
		if lines = append(lines, line); len(lines)%64 == 0 {
			lines = timeline.Tail(lines, l.tail)
		}
	})
	return timeline.Tail(lines, l.tail), err
}

// owns reports whether lines, asked for under the status before, are r's own.
// They come from one run: r, or a later one if the kubelet had moved on.
func (l *logs) owns(r *run, lines []timeline.LogLine, before corev1.ContainerStatus) bool {
	var first time.Time
	if len(lines) > 0 {
		first = lines[0].At
	}
	switch {
	case first.IsZero() || r.finished.Before(r.started):
	case first.Before(r.started.Add(-time.Second)):
		return false
	case first.Before(r.finished.Add(-stampSlack)):
		return true // printed before any later run can have started
	case first.After(r.finished.Add(2 * time.Second)):
		sleep(l.ctx, statusLag)
		return false
	}
	// Status times are whole seconds, and two short runs can share one. If the
	// status has not moved after a moment, it had not when the kubelet answered.
	sleep(l.ctx, statusLag)
	after := l.status(r)
	if slotOf(after, r.id) == slotOf(before, r.id) {
		return true
	}
	next := successorStart(before, r.id)
	if next.IsZero() {
		next = successorStart(after, r.id)
	}
	return !first.IsZero() && first.Before(next.Add(-stampSlack))
}

// successorStart returns the start of the run after id, if the status shows both.
func successorStart(s corev1.ContainerStatus, id string) time.Time {
	switch {
	case slotOf(s, id) != previousSlot:
	case s.State.Running != nil:
		return s.State.Running.StartedAt.Time
	case s.State.Terminated != nil:
		return s.State.Terminated.StartedAt.Time
	}
	return time.Time{}
}
