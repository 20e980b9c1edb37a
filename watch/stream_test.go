package watch

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"podtimeline/test/apiserver"
	. "podtimeline/watch/timeline/timelinetest"
)

func TestTheServerFilters(t *testing.T) {
	inWorld(t, func(w *world) {
		w.watch(onePod, 0)
		var got []string
		for _, r := range w.Requests(func(r apiserver.Request) bool { return r.Param("fieldSelector") != "" && !toMetrics(r) }) {
			got = append(got, fmt.Sprint(r.Verb, " ", r.Resource, " ", r.Param("fieldSelector")))
		}
		want := []string{
			"list pods metadata.name=p", "watch pods metadata.name=p",
			"list events involvedObject.kind=Pod,involvedObject.name=p", "watch events involvedObject.kind=Pod,involvedObject.name=p",
		}
		if !slices.Equal(got, want) || len(w.Pods) != 1 {
			w.Errorf("got %q and %d pods", got, len(w.Pods))
		}
	}, Pod(Running(0, 0)), named("default", "other", Pod(Running(0, 0))))
}

func (w *world) receiveList(pods int) {
	for len(w.Pods) < pods {
		if !w.stream.Listing() {
			w.Fatalf("the list ended after %d pods", len(w.Pods))
		}
		w.Apply(<-w.stream.C)
	}
}

func TestALongListIsPagedAndIsLoadingUntilAllOfItIsRead(t *testing.T) {
	const pods = 1201
	for format, fault := range map[string]apiserver.Fault{"protobuf": nil, "JSON": apiserver.JSONOnly()} {
		inWorld(t, func(w *world) {
			for n := range pods {
				w.Set(named("default", fmt.Sprint(n), Pod(Running(0, 0))))
			}
			w.SetFault(fault)
			w.watchUntil(w.Context(), allPods, 0)
			w.receiveList(pods)
			w.Set(named("default", "later", Pod(Running(0, 0))))
			w.pass(time.Second)
			lists := w.Requests(apiserver.To(apiserver.List, "pods"))
			if len(lists) != 3 || len(w.Pods) != pods+1 || w.stream.Listing() || len(w.Gaps) > 0 {
				w.Errorf("%s: got %d pages, %d pods and gaps %v", format, len(lists), len(w.Pods), w.Gaps)
			}
			if accept := lists[0].Header.Get("Accept"); fault == nil && !strings.HasPrefix(accept, "application/vnd.kubernetes.protobuf") {
				w.Errorf("asked for %q", accept)
			}
		})
	}
}

func TestTimesAreOnTheServersClock(t *testing.T) {
	inWorld(t, func(w *world) {
		w.SetSkew(7 * time.Minute)
		w.watch(onePod, 0)
		if off := w.Pods[0].Seen.Sub(At(7 * 60)); off.Abs() > time.Second || len(w.Gaps) > 0 {
			w.Errorf("the pod was seen %v from the server's time, with gaps %v", off, w.Gaps)
		}
	}, Pod(Running(0, 0)))
}

func TestEventsReachTheirPodWhicheverComesFirst(t *testing.T) {
	inWorld(t, func(w *world) {
		w.watch(allPods, 0)
		w.Set(event(1, "Scheduled"))
		w.pass(time.Second)
		w.Set(Pod(Running(0, 0)))
		w.Set(event(1, "Started"))
		w.Set(event(2, "Started"))
		w.pass(time.Second)
		w.Remove(event(1, "Scheduled"))
		w.pass(time.Second)
		if events := w.Pods[1].Events; len(events) != 2 || events[1].Count != 2 || len(w.Pods[0].Events) > 0 {
			w.Errorf("got %+v", events)
		}
	}, named("default", "other", Pod(Running(0, 0))))
}

func TestTheEventsOfADeletedPodAreLetGoAndLaterOnesStillSent(t *testing.T) {
	inWorld(t, func(w *world) {
		w.watch(onePod, 0)
		held := func() int { return len(w.stream.feeds.of(events)[0].All()) }
		before := held()
		w.Remove(Pod(Running(0, 0)))
		w.pass(time.Second)
		w.Remove(event(1, "Started"))
		w.Set(event(1, "Killing"))
		w.pass(time.Second)
		if before != 1 || held() != 1 || len(w.Pods[0].Events) != 2 {
			w.Errorf("held %d events, then %d; the timeline has %+v", before, held(), w.Pods[0].Events)
		}
	}, Pod(Running(0, 0)), event(1, "Started"))
}

func TestRefusedEventsAreNotedAndTriedAgain(t *testing.T) {
	for code, says := range map[int]string{
		http.StatusForbidden: "No right to watch events", http.StatusInternalServerError: "Cannot watch events",
	} {
		inWorld(t, func(w *world) {
			w.SetFault(apiserver.Refuse(code, "").Only(func(r apiserver.Request) bool { return r.Resource == "events" }))
			w.watch(onePod, 0)
			if len(w.Notes) != 1 || !strings.HasPrefix(w.Notes[0], says) || w.stream.Listing() {
				w.Errorf("%d: got notes %q", code, w.Notes)
			}
			w.pass(10 * time.Minute)
			if asked := w.count(apiserver.List, "events"); asked > 35 || len(w.Gaps) > 0 {
				w.Errorf("%d: asked %d times in ten minutes, with gaps %v", code, asked, w.Gaps)
			}
			w.SetFault(nil)
			w.pass(31 * time.Second)
			if len(w.Notes) > 0 || len(w.Pods[0].Events) != 1 {
				w.Errorf("%d: once allowed, got notes %q and events %v", code, w.Notes, w.Pods[0].Events)
			}
		}, Pod(Running(0, 0)), event(1, "Started"))
	}
}

func TestAWatchThatCannotStartSaysWhy(t *testing.T) {
	isWatch := apiserver.To(apiserver.Watch, "pods")
	for says, fault := range map[string]apiserver.Fault{
		"cannot reach http://piped.invalid": apiserver.Silence(),
		"refused the credentials":           apiserver.Refuse(http.StatusUnauthorized, ""),
		"can-i":                             apiserver.Refuse(http.StatusForbidden, "").Only(isWatch),
		"too busy":                          apiserver.Refuse(http.StatusTooManyRequests, "1"),
		"try again in a few minutes":        apiserver.Refuse(http.StatusTooManyRequests, "1").Only(isWatch),
	} {
		inWorld(t, func(w *world) {
			w.SetFault(fault)
			if _, err := w.connect().Watch(w.Context(), onePod, Options{}); err == nil || !strings.Contains(err.Error(), says) {
				w.Errorf("got %v, want %q", err, says)
			}
		}, Pod(Running(0, 0)))
	}
}

func TestAProxyMayHoldAWatchsHeaders(t *testing.T) {
	inWorld(t, func(w *world) {
		w.SetFault(apiserver.HoldHeaders())
		w.watch(onePod, 0)
		w.pass(time.Minute)
		w.Set(Pod(Ended(0, 0, 60, 1)))
		w.pass(time.Second)
		if status := w.Pods[0].Columns.Status; status != "Error" || len(w.Gaps)+len(w.Notes) > 0 {
			w.Errorf("got %s, gaps %v and notes %q", status, w.Gaps, w.Notes)
		}
		if off := time.Until(w.stream.Now()); off.Abs() > time.Second {
			w.Errorf("a Date header that was held set the clock off by %v", off)
		}
	}, Pod(Running(0, 0)))
}

func TestWithoutTheRightToJobsACronJobsAreToldByName(t *testing.T) {
	for job, want := range map[string]bool{"backup-29001234": true, "backup-db-29001234": false, "other-1": false, "": false} {
		pod := Pod(Running(0, 0))
		pod.Labels = map[string]string{"job-name": job}
		if got := namedAsAChild(reference{name: job}, reference{kind: cronJobs, name: "backup"}, pod); got != want {
			t.Errorf("%q: got %v", job, got)
		}
	}
}
