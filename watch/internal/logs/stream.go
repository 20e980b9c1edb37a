package logs

import (
	"time"

	"podtimeline/watch/timeline"
)

// stream is the lines of one request that follows a log.
type stream struct {
	*follower
	before status // as seen when the request was made
	batch  lastOf
	bytes  int  // in this batch
	count  int  // in all batches
	own    bool // its lines are known to be the run's
}

func (s *stream) add(line timeline.LogLine) {
	s.batch.add(line)
	s.bytes += len(line.Text) + len(time.RFC3339Nano)
	s.count++
}

// flooded is never true of the lines that were there before the request.
func (s *stream) flooded() bool { return s.bytes > floodBytes && s.count > s.capture.tail }

// flush sends the batch, unless the stream turns out to be another run's.
func (s *stream) flush() error {
	c, lines := s.capture, s.batch.take()
	s.bytes = 0
	if len(lines) == 0 && s.hasSent {
		return nil
	}
	continues := s.own
	if len(lines) > 0 && !s.own {
		if s.own = s.isOwn(lines[0].At); !s.own {
			return errNotOwn
		}
	}
	c.noteOwn(s.run, lines)
	c.send(s.run, timeline.LogChunk{Lines: lines, Append: continues})
	c.update(func() { s.run.lost = "" })
	s.hasSent = true
	s.started()
	return nil
}

func (s *stream) isOwn(first time.Time) bool {
	c, r := s.capture, s.run
	if own, settled := c.ownsByTime(r, first); settled {
		return own
	}
	if !c.owns(r, answer{asked: currentSlot, before: s.before, first: first}) {
		return false
	}
	if s.sighting == justSeen {
		return true
	}
	// A status that has not moved proves nothing if the watch is not bringing any.
	object, err := c.source.Pod(c.ctx, r.name)
	if err != nil || object == nil {
		return false
	}
	fresh := statusIn(object, r.container)
	_, nextStarted := fresh.successor(r.id)
	return fresh.runIn(currentSlot) == r.id || first.Before(nextStarted.Add(-stampSlack))
}
