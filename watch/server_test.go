package watch

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/clientcmd"

	"podtimeline/watch/timeline"
)

// server is an API server with one pod, for the races that a real one cannot be made to lose.
type server struct {
	*httptest.Server
	skew time.Duration
	log  http.HandlerFunc

	mu      sync.Mutex
	pod     *corev1.Pod
	version int
	changes chan *corev1.Pod
	hung    bool
	queries []string
}

func newServer(t *testing.T, pod *corev1.Pod) *server {
	t.Helper()
	s := &server{changes: make(chan *corev1.Pod, 16)}
	s.put(pod)
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

// put changes the pod without telling the watch.
func (s *server) put(pod *corev1.Pod) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.version++
	s.pod, pod.ResourceVersion = pod, strconv.Itoa(s.version)
}

func (s *server) set(pod *corev1.Pod) {
	s.put(pod)
	s.changes <- pod
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	pod, hung := s.pod, s.hung
	s.queries = append(s.queries, r.URL.Path+"?"+r.URL.Query().Get("fieldSelector"))
	s.mu.Unlock()
	w.Header().Set("Date", time.Now().Add(s.skew).UTC().Format(http.TimeFormat))
	w.Header().Set("Content-Type", "application/json")
	send := func(value any) {
		_ = json.NewEncoder(w).Encode(value)
		w.(http.Flusher).Flush()
	}
	switch {
	case hung:
		<-r.Context().Done()
	case strings.HasSuffix(r.URL.Path, "/log"):
		s.log(w, r)
	case !strings.HasSuffix(r.URL.Path, "/pods"):
		http.Error(w, "no", http.StatusForbidden)
	case r.URL.Query().Get("watch") == "":
		list := corev1.PodList{Items: []corev1.Pod{*pod}}
		list.ResourceVersion = pod.ResourceVersion
		send(list)
	default:
		w.(http.Flusher).Flush()
		for {
			select {
			case pod := <-s.changes:
				send(map[string]any{"type": "MODIFIED", "object": pod})
			case <-r.Context().Done():
				return
			}
		}
	}
}

func (s *server) connect(t *testing.T, overrides clientcmd.ConfigOverrides) *Cluster {
	t.Helper()
	path := filepath.Join(t.TempDir(), "kubeconfig")
	config := "current-context: test\ncontexts: [{name: test, context: {cluster: test}}]\nclusters: [{name: test, cluster: {server: " + s.URL + "}}]\n"
	if err := os.WriteFile(path, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := Connect(path, &overrides)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// watcher folds a stream.
type watcher struct {
	timeline.Timeline
	t      *testing.T
	stream *Stream
}

func (s *server) watch(t *testing.T, tail int) *watcher {
	t.Helper()
	stream, err := s.connect(t, clientcmd.ConfigOverrides{}).Watch(t.Context(), Target{Namespace: "default", Name: "p"}, Options{Tail: tail})
	if err != nil {
		t.Fatal(err)
	}
	w := &watcher{t: t, stream: stream}
	w.until("the pod", func() bool { return len(w.Pods) > 0 })
	return w
}

func (w *watcher) until(what string, ok func() bool) {
	w.t.Helper()
	for giveUp := time.After(time.Minute); !ok(); {
		select {
		case o := <-w.stream.C:
			w.Apply(o)
		case <-giveUp:
			w.t.Fatalf("never saw %s", what)
		}
	}
}

// log waits for a run's log to be read or lost.
func (w *watcher) log(run int) timeline.Log {
	w.t.Helper()
	runs := &w.Pods[0].Containers[0].Runs
	w.until("the log", func() bool { return runs.Len() > run && (runs.At(run).Log.Read || runs.At(run).Log.Lost != "") })
	return runs.At(run).Log
}
