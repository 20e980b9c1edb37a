package logs

import (
	"cmp"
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
	isOwn  bool // its lines are known to be the run's
}

// relay sends lines in batches, and returns why it stopped.
func (s *stream) relay(lines <-chan timeline.LogLine, ended <-chan error) error {
	for due := time.After(batchEvery); ; {
		select {
		case line := <-lines:
			if s.add(line); s.outlastsABurst() {
				return cmp.Or(s.flush(), errFlood)
			}
			if due == nil {
				due = time.After(batchEvery)
			}
		case <-due:
			if err := s.flush(); err != nil {
				return err
			}
			due = nil
		case err := <-ended:
			return s.finish(err)
		}
	}
}

// finish sends what is left. A stream that brought no line shows that the log is empty
// only if it ended cleanly, and was the run's own.
func (s *stream) finish(err error) error {
	if len(s.batch.lines) > 0 || s.isOwn {
		return cmp.Or(s.flush(), err)
	}
	if now, _ := s.capture.snapshot(s.run); err != nil || now.runIn(currentSlot) != s.run.id {
		return cmp.Or(err, errNotOwn)
	}
	return s.flush()
}

func (s *stream) add(line timeline.LogLine) {
	s.batch.add(line)
	s.bytes += len(line.Text) + len(time.RFC3339Nano)
	s.count++
}

// flooding is never true of the lines that were there before the request.
func (s *stream) flooding() bool { return s.bytes > floodBytes && s.count > s.capture.tail }

func (s *stream) outlastsABurst() bool { return s.flooding() && s.burst+s.bytes > burstBytes }

// endBatch returns its lines, and counts it towards the burst if it was a flood.
func (s *stream) endBatch() []timeline.LogLine {
	if s.flooding() {
		s.burst, s.lastFlood = s.burst+s.bytes, time.Now()
	} else if time.Since(s.lastFlood) > calmFor {
		s.burst = 0
	}
	s.bytes = 0
	return s.batch.take()
}

// flush sends the batch, unless the stream turns out to be another run's.
func (s *stream) flush() error {
	c, lines := s.capture, s.endBatch()
	if len(lines) == 0 && s.hasSent {
		// A new stream begins with the last lines. Without them, what was printed since the last stream is gone.
		if !s.isOwn && c.hasLines(s.run) {
			c.sendLost(s.run, errEmptied)
		}
		return nil
	}
	continues := s.isOwn
	if len(lines) > 0 && !s.isOwn {
		if s.isOwn = s.judge(lines[0].At); !s.isOwn {
			return errNotOwn
		}
	}
	c.noteOwn(s.run, lines)
	c.send(s.run, timeline.LogChunk{Lines: lines, Append: continues})
	c.update(func() { s.run.lost = nil })
	s.hasSent = true
	s.started()
	return nil
}

// judge reports whether a stream that begins at a time is the run's own.
func (s *stream) judge(first time.Time) bool {
	c, r := s.capture, s.run
	if verdict := c.judgeByTime(r, first); verdict != unknown {
		return verdict == own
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
	_, nextStarted := fresh.successor(r)
	return fresh.runIn(currentSlot) == r.id || first.Before(nextStarted.Add(-stampSlack))
}
