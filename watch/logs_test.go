package watch

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

func printLine(w http.ResponseWriter, second int, text string) {
	_, _ = fmt.Fprintf(w, "%s %s\n", At(second).Add(500*time.Millisecond).Format(time.RFC3339Nano), text)
}

func TestTheKubeletsErrorIsNotALogLine(t *testing.T) {
	s := newServer(t, Pod(After(Ended(0, 0, 1, 1), Ended(1, 20, 21, 1))))
	s.log = func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("previous") == "true" {
			_, _ = fmt.Fprint(w, "unable to retrieve container logs for "+ID(0))
		} else {
			printLine(w, 20, "second")
		}
	}
	w := s.watch(t, 10)
	if lost, read := w.log(0), w.log(1); lost.Read || lost.Lost != errPruned.Error() || read.Lines[0].Text != "second" {
		t.Errorf("got %+v and %+v", lost, read)
	}
}

// Both runs fall in one second, so timestamps cannot tell them apart.
func TestARestartBeforeTheRequestMisfilesNothing(t *testing.T) {
	first := Ended(0, 5, 5, 1)
	s := newServer(t, Pod(first))
	var restarted atomic.Bool
	s.log = func(w http.ResponseWriter, r *http.Request) {
		if !restarted.Swap(true) {
			s.set(Pod(After(first, Ended(1, 5, 5, 1))))
		}
		printLine(w, 5, map[string]string{"true": "first", "false": "second"}[r.URL.Query().Get("previous")])
	}
	w := s.watch(t, 10)
	if a, b := w.log(0), w.log(1); len(a.Lines) != 1 || a.Lines[0].Text != "first" || len(b.Lines) != 1 || b.Lines[0].Text != "second" {
		t.Errorf("got %+v and %+v", a, b)
	}
}

// The watch misses two restarts while log requests still get through.
func TestFollowingAgainMisfilesNothing(t *testing.T) {
	t.Parallel()
	s := newServer(t, Pod(Running(0, 0)))
	var requests atomic.Int32
	s.log = func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) == 1 {
			printLine(w, 0, "first")
			return
		}
		s.put(Pod(After(Ended(1, 2, 3, 1), Running(2, 20))))
		printLine(w, 20, "third")
	}
	w := s.watch(t, 10)
	w.log(0)
	for requests.Load() < 3 {
		time.Sleep(100 * time.Millisecond)
	}
	w.until("all that was sent", func() bool { return len(w.stream.C) == 0 })
	if log := w.log(0); len(log.Lines) != 1 || log.Lines[0].Text != "first" {
		t.Errorf("got %+v", log)
	}
}

func TestAFloodIsSampled(t *testing.T) {
	s := newServer(t, Pod(Running(0, 0)))
	hungUp := make(chan bool, 100)
	s.log = func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			printLine(w, 1, strings.Repeat("x", 3*timeline.MaxLineBytes))
		}
		hungUp <- true
	}
	log := s.watch(t, 200).log(0)
	<-hungUp
	if len(log.Lines) != 31 || !log.Cut || len(log.Lines[0].Text) > timeline.MaxLineBytes || !strings.HasSuffix(log.Lines[0].Text, "…") {
		t.Errorf("got %d lines", len(log.Lines))
	}
}
