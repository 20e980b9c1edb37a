//go:build unix

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"podtimeline/watch/saved"
	"podtimeline/watch/timeline"
)

func labelledPod(name, script string) string {
	return "{apiVersion: v1, kind: Pod, metadata: {name: " + name + ", labels: {app: endure}}, spec: " + podSpec(script) + "}"
}

func TestFaultsOfEveryKindEndNoWatchAndLoseNothing(t *testing.T) {
	w, fault := faultyWorld(t)
	const chatty, crashing = `while :; do seq 100; sleep 0.1; done`, `echo begins $RANDOM; sleep 2; echo ends $RANDOM; exit 1`
	w.apply(labelledPod("chatty-1", chatty))
	w.apply(labelledPod("chatty-2", chatty))
	w.grant("podtimeline-attach")
	w.grant("podtimeline-run")
	w.grantNodes("reader")
	viewers := map[string]*process{
		"attach": w.start("attach", "-l", "app=endure", "--as", "reader", "-o", "json", "--record", "attach"),
		"run":    w.start("run", "-f", w.write("pod.yaml", labelledPod("crashing", crashing)), "--as", "reader", "-o", "json", "--record", "run"),
	}
	recorded := func(what string) {
		w.Helper()
		for name := range viewers {
			w.eventually(what, func() bool { return strings.Contains(w.recorded(name), what) })
		}
	}
	signal := func(signal syscall.Signal) {
		for _, viewer := range viewers {
			viewer.signal(signal)
		}
	}
	recorded(`"text":"begins`)

	var blind []time.Time // moments at which no viewer can have seen anything
	for range 50 {
		fault("cut")
		w.awaitWatch(true, "attach", "run")
		blind = append(blind, time.Now())
		fault("heal")
		w.awaitWatch(false, "attach", "run")
	}

	w.kubectl("patch", "role", "podtimeline-attach", "--type=json", "-p", `[{"op": "remove", "path": "/rules/1"}]`)
	w.kubectl("set", "image", "pod/crashing", "c=docker.io/library/busybox:1.36") // which ends its back-off
	recorded("No right to read logs")
	w.applyRole("podtimeline-attach")
	recorded(`"WITHDRAWN"`)

	signal(syscall.SIGSTOP)
	time.Sleep(3 * time.Second)
	blind = append(blind, time.Now())
	fault("cut")
	time.Sleep(5 * time.Second)
	fault("heal")
	time.Sleep(52 * time.Second)
	blind = append(blind, time.Now())
	signal(syscall.SIGCONT)
	recorded("podtimeline was paused")
	w.awaitWatch(false, "attach", "run")
	time.Sleep(3 * time.Second) // for the logs

	started := w.runsInTheRuntime("crashing")
	for _, name := range []string{"attach", "run"} {
		got := viewers[name].signal(syscall.SIGINT).exits(0).report()
		for _, at := range blind {
			if !slices.ContainsFunc(got.Gaps, func(g gap) bool { return g.From.Before(at) && g.To.After(at) }) {
				t.Errorf("%s: no gap covers %v", name, at)
			}
		}
		if len(got.otherNotes()) > 0 {
			t.Errorf("%s: notes that no longer hold: %q", name, got.Notes)
		}
		w.checkRuns(name, got, started)
	}
}

// runsInTheRuntime returns the IDs of the runs that the runtime started at least 2 s ago.
func (w *world) runsInTheRuntime(pod string) (ids []string) {
	for line := range strings.Lines(w.output("", os.Getenv("PODTIMELINE_E2E_TESTCLUSTER"), "runs", pod)) {
		var run struct {
			Namespace, ID string
			Started       time.Time
		}
		if err := json.Unmarshal([]byte(line), &run); err != nil {
			w.Fatal(err)
		}
		if run.Namespace == w.namespace && !run.Started.IsZero() && time.Since(run.Started) > 2*time.Second {
			ids = append(ids, "containerd://"+run.ID)
		}
	}
	return ids
}

// checkRuns compares a report with the runtime's record, and with every line that its recording captured.
func (w *world) checkRuns(name string, got report, started []string) {
	logs := map[string][]string{}
	for _, p := range got.Pods {
		for _, r := range p.Containers[0].Runs {
			if p.Name == "crashing" {
				logs[r.ID] = r.Log
			} else if len(r.Log) != 200 {
				w.Errorf("%s: %s has %d lines", name, p.Name, len(r.Log))
			}
		}
	}
	// The server replays what a watch missed, so not even one run is unseen.
	for _, id := range started {
		if _, drawn := logs[id]; !drawn || len(started) < 5 {
			w.Errorf("%s: run %s, one of %d, is missing", name, id, len(started))
		}
	}
	w.checkCaptured(name, logs, started)
}

func (w *world) checkCaptured(name string, logs map[string][]string, started []string) {
	file, err := os.Open(filepath.Join(w.dir, name))
	if err != nil {
		w.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	captured := 0
	_, err = saved.Read(file, func(o timeline.Observation) bool {
		if o.Log == nil || !slices.Contains(started, o.Log.Run) {
			return true
		}
		for _, line := range o.Log.Lines {
			if captured++; !slices.Contains(logs[o.Log.Run], line.Text) || len(logs[o.Log.Run]) > 2 {
				w.Errorf("%s: %q was captured, and the run's log is %q", name, line.Text, logs[o.Log.Run])
			}
		}
		return true
	})
	if err != nil || captured < 6 {
		w.Errorf("%s: %d lines were captured: %v", name, captured, err)
	}
}
