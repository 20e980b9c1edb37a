package watch

import (
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/tools/clientcmd"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestTheServerFiltersAndMissingRightsAreNoted(t *testing.T) {
	s := newServer(t, Pod(Running(0, 0)))
	w := s.watch(t, 0)
	s.set(Pod(Ended(0, 0, 1, 1)))
	w.until("the change and a note", func() bool { return w.Pods[0].Columns.Status == "Error" && len(w.Notes) > 0 })
	s.mu.Lock()
	defer s.mu.Unlock()
	slices.Sort(s.queries)
	pods := "/api/v1/namespaces/default/pods?metadata.name=p"
	if len(slices.DeleteFunc(slices.Clone(s.queries), func(q string) bool { return !strings.Contains(q, "/pods") })) != 2 || !slices.Contains(s.queries, pods) ||
		!slices.Contains(s.queries, "/api/v1/namespaces/default/events?involvedObject.kind=Pod,involvedObject.name=p") || !strings.Contains(w.Notes[0], "events") {
		t.Errorf("want one list and one watch by name; got %q and notes %q", s.queries, w.Notes)
	}
}

func TestTimesAreOnTheServersClock(t *testing.T) {
	s := newServer(t, Pod(Running(0, 0)))
	s.skew = -7 * time.Minute
	before := time.Now()
	w := s.watch(t, 0)
	if seen := w.Pods[0].Seen.Add(-s.skew); seen.Before(before.Add(-2*time.Second)) || seen.After(time.Now().Add(2*time.Second)) {
		t.Errorf("the pod was seen %v from the server's time", seen.Sub(before))
	}
}

func TestAPodReplacedDuringAGapIsANewLife(t *testing.T) {
	s := newServer(t, Pod(Running(0, 0)))
	w := s.watch(t, 0)
	replacement := Pod(Running(0, 50))
	replacement.UID = "new"
	s.put(replacement)
	s.CloseClientConnections()
	w.until("the watch come back", func() bool { return len(w.Gaps) == 1 && w.Down() == nil })
	if len(w.Pods) != 2 || !w.Pods[0].GoneUnseen || w.Pods[1].Deleted() {
		t.Errorf("got %d lives", len(w.Pods))
	}
}

func TestASilentServerIsNoticed(t *testing.T) {
	t.Parallel()
	s := newServer(t, Pod(Running(0, 0)))
	w := s.watch(t, 0)
	s.mu.Lock()
	s.hung = true
	s.mu.Unlock()
	w.until("the gap", func() bool { return w.Down() != nil })
	if gap := w.Down(); gap.Reason != "no answer" || gap.From.After(w.Pods[0].Seen) {
		t.Errorf("the gap must reach back to when the server was last heard: %+v", gap)
	}
	_, err := s.connect(t, clientcmd.ConfigOverrides{Timeout: "50ms"}).Watch(t.Context(), Target{Name: "p"}, Options{})
	if err == nil || !strings.Contains(err.Error(), "cannot reach "+s.URL) {
		t.Errorf("got %v", err)
	}
}

func TestACronJobsPodsAreToldByTheirJob(t *testing.T) {
	for job, want := range map[string]bool{"backup-29001234": true, "backup-db-29001234": false, "other-1": false, "": false} {
		pod := Pod(Running(0, 0))
		pod.Labels = map[string]string{"job-name": job}
		if got := (Target{cronJob: "backup"}).matches(pod); got != want {
			t.Errorf("%q: got %v", job, got)
		}
	}
}
