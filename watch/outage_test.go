package watch

import (
	"net/http"
	"testing"
	"time"

	"podtimeline/test/apiserver"
	"podtimeline/watch/internal/feed"
	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

// crashThrice leaves a status that no longer holds the first two runs.
func (w *world) crashThrice() {
	first, second, third := Ended(0, 0, 5, 1), Ended(1, 5, 6, 1), Ended(2, 20, 21, 1)
	w.Set(Pod(first))
	w.Set(Pod(After(first, second)))
	w.Set(Pod(After(second, third)))
	w.Set(Pod(After(third, Running(3, 45))))
}

// wantGap checks that there is one gap, closed, and that it begins within a range.
func (w *world) wantGap(earliest, latest time.Time) timeline.Gap {
	w.Helper()
	if len(w.Gaps) != 1 || w.Down() != nil {
		w.Fatalf("want one closed gap, got %v", w.Gaps)
	}
	if from := w.Gaps[0].From; from.Before(earliest) || from.After(latest) {
		w.Errorf("the gap begins at %v, want %v to %v", from, earliest, latest)
	}
	return w.Gaps[0]
}

func TestAWatchCutInMidStreamResumesWithNoListAndNoGap(t *testing.T) {
	inWorld(t, func(w *world) {
		w.watch(onePod, 0)
		for run := 1; run <= 50; run++ {
			w.Cut()
			w.Set(Pod(Running(run, run)))
			w.Set(event(run, "Started"))
			w.pass(time.Second)
		}
		lists := w.count(apiserver.List, "pods") + w.count(apiserver.List, "events")
		if lists != 2 || len(w.Gaps) > 0 || w.runs().Len() != 51 || w.Pods[0].Events[0].Count != 50 {
			w.Errorf("got %d lists, gaps %v, %d runs and events %v", lists, w.Gaps, w.runs().Len(), w.Pods[0].Events)
		}
	}, Pod(Running(0, 0)))
}

func TestAnOutageIsAGapAndTheWatchIsBackWithinFiveSeconds(t *testing.T) {
	for name, setDown := range map[string]func(*world, bool){
		"refused": func(w *world, down bool) { w.SetDown(down) },
		"a proxy's 503": func(w *world, down bool) {
			if w.SetFault(nil); down {
				w.SetFault(apiserver.Refuse(http.StatusServiceUnavailable, ""))
				w.Cut()
			}
		},
	} {
		for _, length := range []time.Duration{time.Second, time.Minute, time.Hour} {
			inWorld(t, func(w *world) {
				w.watch(onePod, 0)
				setDown(w, true)
				w.pass(length)
				w.crashThrice()
				setDown(w, false)
				w.pass(5 * time.Second)
				w.wantGap(At(1), At(1))
				if lists := w.count(apiserver.List, "pods"); lists != 1 || w.runs().Len() != 4 || len(w.Notes) > 0 {
					w.Errorf("%s for %v: got %d lists, %d runs and notes %q", name, length, lists, w.runs().Len(), w.Notes)
				}
				if watches := w.count(apiserver.Watch, "pods"); watches > 5 {
					w.Errorf("%s for %v: %d watches were tried in place of the probe", name, length, watches)
				}
			}, Pod(Running(0, 0)))
		}
	}
}

func TestHistoryThatHasExpiredIsAGapOnlyIfSomethingChanged(t *testing.T) {
	inWorld(t, func(w *world) {
		w.watch(onePod, 0)
		w.Set(named("default", "other", Pod(Running(0, 0))))
		w.Compact()
		w.Cut()
		w.pass(4 * time.Second)
		if lists := w.count(apiserver.List, "pods"); lists != 2 || len(w.Gaps) > 0 {
			w.Errorf("got %d lists and gaps %v", lists, w.Gaps)
		}

		replacement := Pod(Running(0, 5))
		replacement.UID = "new"
		w.SetFault(func(rw http.ResponseWriter, r apiserver.Request) http.ResponseWriter {
			if apiserver.To(apiserver.Watch, "pods")(r) {
				w.SetFault(nil)
				w.Set(replacement)
				w.Compact()
			}
			return rw
		})
		w.Cut()
		w.pass(4 * time.Second)
		w.wantGap(At(5), At(5))
		if len(w.Pods) != 2 || !w.Pods[0].GoneUnseen || w.Pods[1].Deleted() {
			w.Errorf("got %d lives", len(w.Pods))
		}
	}, Pod(Running(0, 0)))
}

func TestASilentServerIsNoticed(t *testing.T) {
	inWorld(t, func(w *world) {
		w.SetFault(apiserver.Silence().Only(apiserver.To(apiserver.Watch, "pods")))
		w.watch(onePod, 0)
		heard := time.Now()
		w.SetFault(apiserver.Silence())
		w.pass(20 * time.Second)
		if gap := w.Down(); gap == nil || gap.Reason != "no answer" || gap.From.After(heard) {
			w.Errorf("the gap must reach back to when the server was last heard: %+v", gap)
		}
	}, Pod(Running(0, 0)))
}

func TestAWatchThatDiedQuietlyIsAGapOnceItTurnsOutToHaveMissedSomething(t *testing.T) {
	inWorld(t, func(w *world) {
		w.SetFault(apiserver.Silence().Only(apiserver.To(apiserver.Watch, "pods")))
		w.watch(onePod, 0)
		w.SetFault(nil)
		w.Set(Pod(Ended(0, 0, 2, 1)))
		w.pass(20 * time.Second)
		w.wantGap(At(0), At(2))
	}, Pod(Running(0, 0)))
}

func TestAServerThatEndsEveryWatchAtOnceIsNotHammered(t *testing.T) {
	inWorld(t, func(w *world) {
		w.watch(onePod, 0)
		w.SetFault(func(http.ResponseWriter, apiserver.Request) http.ResponseWriter { return nil })
		w.Cut()
		w.pass(time.Minute)
		if watches := w.count(apiserver.Watch, "pods"); watches > 12 || w.Down() == nil {
			w.Errorf("got %d watches in a minute, and gaps %v", watches, w.Gaps)
		}
	}, Pod(Running(0, 0)))
}

func TestAPauseIsAGapThatComesBeforeWhatWaited(t *testing.T) {
	inWorld(t, func(w *world) {
		w.watch(onePod, 0)
		// This is how a minute's sleep looks on waking, before the pulse has run again.
		unlock := w.stream.outbox.lock()
		time.Sleep(time.Minute)
		if now := w.stream.Now(); now.After(At(1)) {
			w.Errorf("the clock passed over the pause, to %v", now)
		}
		unlock()
		w.crashThrice()
		before := len(w.seen)
		w.pass(2 * time.Second)
		gap := w.wantGap(At(1), At(1))
		if first := w.seen[before]; first.Type != timeline.Lost || gap.To.Before(At(61)) || w.runs().Len() != 4 {
			w.Errorf("got %s first, the gap %v and %d runs", first.Type, gap, w.runs().Len())
		}
	}, Pod(Running(0, 0)))
}

func TestAReaderThatStallsCausesAGap(t *testing.T) {
	inWorld(t, func(w *world) {
		w.SetFault(apiserver.Refuse(http.StatusNotFound, "").Only(apiserver.To(apiserver.Get, "nodes")))
		w.watch(onePod, 0)
		runs := cap(w.stream.C) + 10
		for run := 1; run <= runs; run++ {
			w.Set(Pod(Running(run, 1)))
		}
		time.Sleep(5 * time.Second)
		w.pass(5 * time.Second)
		if w.wantGap(At(1), At(1)); w.runs().Len() != runs+1 {
			w.Errorf("got %d runs of %d", w.runs().Len(), runs+1)
		}
	}, Pod(Running(0, 0)))
}

func TestOne429AtTheStartIsWaitedOut(t *testing.T) {
	for _, verb := range []apiserver.Verb{apiserver.Version, apiserver.List, apiserver.Watch} {
		for _, retryAfter := range []string{"", "8"} {
			inWorld(t, func(w *world) {
				busy := apiserver.Refuse(http.StatusTooManyRequests, retryAfter)
				w.SetFault(busy.Only(func(r apiserver.Request) bool { return r.Verb == verb && r.At.Equal(At(0)) }))
				w.watch(onePod, 0)
				// Only a pod that has been listed can be missed meanwhile.
				if len(w.Pods) != 1 || w.Down() != nil || len(w.Gaps) > 0 && verb != apiserver.Watch {
					w.Errorf("%s with Retry-After %q: got %d pods and gaps %v", verb, retryAfter, len(w.Pods), w.Gaps)
				}
			}, Pod(Running(0, 0)))
		}
	}
}

func TestABusyServerAndRefusedCredentialsGetFewRequests(t *testing.T) {
	for name, c := range map[string]struct {
		fault apiserver.Fault
		quiet time.Duration
	}{
		"429":              {apiserver.Refuse(http.StatusTooManyRequests, "8"), 8 * time.Second},
		"429 with a date":  {apiserver.Refuse(http.StatusTooManyRequests, At(9).Format(http.TimeFormat)), 8 * time.Second},
		"429 with no time": {apiserver.Refuse(http.StatusTooManyRequests, ""), time.Second},
		"401":              {apiserver.Refuse(http.StatusUnauthorized, ""), 0},
	} {
		inWorld(t, func(w *world) {
			for _, name := range []string{"a", "b", "c", "d", "e", "f", "g", "h"} {
				w.Set(named("default", name, Pod(Running(0, 0))))
			}
			w.SetLogs(func(rw http.ResponseWriter, r *http.Request) {
				printLine(rw, At(0), "serving")
				<-r.Context().Done()
			})
			w.watch(allPods, 10)
			began := time.Now()
			w.SetFault(c.fault)
			w.Cut()
			w.pass(12 * time.Second)
			tooSoon := w.since(began.Add(time.Millisecond)) - w.since(began.Add(max(c.quiet, time.Millisecond)))
			// Each feed may ask once before the first refusal is heard.
			if sent := w.since(began.Add(time.Millisecond)); sent > 5 || tooSoon > 0 || w.Down() == nil {
				w.Errorf("%s: %d requests in 12 s, %d of them too soon; gaps %v", name, sent, tooSoon, w.Gaps)
			}
			w.SetFault(nil)
			w.pass(15 * time.Second)
			w.wantGap(began, began)
		})
	}
}

func TestAWatchThatWaitsInTheServersQueueIsAGap(t *testing.T) {
	inWorld(t, func(w *world) {
		w.watch(onePod, 0)
		queue := func(rw http.ResponseWriter, _ apiserver.Request) http.ResponseWriter {
			time.Sleep(8 * time.Second)
			return rw
		}
		w.SetFault(apiserver.Fault(queue).Only(apiserver.To(apiserver.Watch, "pods")))
		w.Cut()
		w.Set(Pod(Ended(0, 0, 2, 1)))
		w.pass(10 * time.Second)
		if w.wantGap(At(1), At(1)); !w.Pods[0].Statuses.Last().At.Equal(At(2)) {
			w.Errorf("got %+v", w.Pods[0].Statuses.Last())
		}
	}, Pod(Running(0, 0)))
}

func TestAPauseDoesNotFailTheStart(t *testing.T) {
	o := newOpening(func() {})
	o.failed(feed.ErrPaused)
	o.decide(nil)
	if _, err := o.await(t.Context()); err != nil {
		t.Error(err)
	}
}
