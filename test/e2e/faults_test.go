//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// These tests break the cluster, so they run one at a time, and only when
// PODTIMELINE_E2E_TESTCLUSTER gives the path of the .ci/testcluster that runs it.
func faultyWorld(t *testing.T) (*world, func(...string)) {
	t.Helper()
	script := os.Getenv("PODTIMELINE_E2E_TESTCLUSTER")
	if script == "" {
		t.Skip("set PODTIMELINE_E2E_TESTCLUSTER to the path of .ci/testcluster")
	}
	w, cut := newWorld(t), false
	fault := func(args ...string) {
		w.Helper()
		w.output("", script, args...)
		cut = args[0] == "cut"
	}
	t.Cleanup(func() {
		if cut {
			fault("heal")
		}
	})
	return w, fault
}

// recorded returns what a running viewer has written to its recording so far.
func (w *world) recorded(name string) string {
	text, _ := os.ReadFile(filepath.Join(w.dir, name)) // it is absent at first
	return string(text)
}

// awaitWatch waits until each viewer's recording has its watch down, or up. Each
// retries at a pace of its own, and a break that it never notices is no gap.
func (w *world) awaitWatch(down bool, names ...string) {
	w.Helper()
	for _, name := range names {
		w.eventually(fmt.Sprintf("%s with its watch down: %v", name, down), func() bool {
			text := w.recorded(name)
			isDown := strings.LastIndex(text, `"LOST"`) > strings.LastIndex(text, `"RESUMED"`)
			return isDown == down
		})
	}
}

func TestFaultsDuringARolloutLoseNoRestart(t *testing.T) {
	w, fault := faultyWorld(t)
	five := func(script string) string {
		return "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, " +
			"spec: {replicas: 5, strategy: {rollingUpdate: {maxUnavailable: 5}}, selector: {matchLabels: {app: web}}, " +
			"template: {metadata: {labels: {app: web}}, spec: " + podSpec(script) + "}}}"
	}
	w.apply(five(serve))
	w.grant("podtimeline-attach")
	w.start("attach", "deploy/web", "--as", "reader", "--until", "ready").exits(0)
	text := w.start("attach", "deploy/web", "--as", "reader").prints("STATUS Running", 5)
	live := w.start("attach", "deploy/web", "--as", "reader", "--record", "r", "-o", "json")
	w.eventually("the recording begin", func() bool { return strings.Count(w.recorded("r"), `"kind":"Pod","apiVersion"`) >= 5 })

	w.apply(five("echo boom; exit 1"))
	text.prints("exit 1 Error", 1)
	fault("cut")
	text.prints("watch lost", 1)
	time.Sleep(45 * time.Second) // long enough for runs to drop out of the status
	fault("heal")
	text.prints("watch back", 1)
	w.awaitWatch(false, "r")
	gaps := strings.Count(w.recorded("r"), `"RESUMED"`)
	fault("restart", "kube-apiserver")
	text.prints("watch back", 2)
	w.eventually("a second gap end", func() bool { return strings.Count(w.recorded("r"), `"RESUMED"`) > gaps })
	fault("restart", "kubelet")
	text.prints("run 4 ended", 5).signal(syscall.SIGINT).exits(0)

	counted := map[string]int{}
	for line := range strings.Lines(w.kubectl("get", "pods", "--no-headers")) {
		columns := strings.Fields(line)
		counted[columns[0]], _ = strconv.Atoi(columns[3])
	}
	got := live.signal(syscall.SIGINT).exits(0).report()
	crashing := 0
	for _, p := range got.Pods {
		c := p.Containers[0]
		if len(c.Runs)+c.UnseenRuns != c.RestartCount+1 || c.RestartCount < counted[p.Name] || p.Deleted != (counted[p.Name] == 0) {
			t.Errorf(
				"%s: %d runs and %d unseen, deleted %v; the kubelet counted %d restarts",
				p.Name,
				len(c.Runs),
				c.UnseenRuns,
				p.Deleted,
				counted[p.Name],
			)
		}
		crashing += min(c.RestartCount, 1)
	}
	if crashing != 5 || len(got.Pods) != 10 || len(got.Gaps) < 2 {
		t.Errorf("got %d pods, %d crashing, and gaps %v", len(got.Pods), crashing, got.Gaps)
	}
	if replayed := w.start("replay", "r", "-o", "json").exits(0); replayed.stdout.String() != live.stdout.String() {
		t.Error("the replay's report differs from the live one")
	}
	w.contains(w.start("replay", "r", "-o", "svg").exits(0).stdout.String(), "Unseen for", "keeps crashing", "</svg>")
}

func TestFaultsShowOnScreenAndDoNotHoldUpQuitting(t *testing.T) {
	w, fault := faultyWorld(t)
	screen := w.terminal("run", "init-requests").shows("● live", "Unschedulable")
	fault("cut")
	screen.shows("✗ disconnected")
	fault("heal")
	screen.shows("● live")
	fault("cut")
	screen.shows("✗ disconnected").press("q").shows("kubectl delete pod init-requests-", "exit 1", "restored")
}

func TestFaultsOfANodeAreOneProblem(t *testing.T) {
	w, fault := faultyWorld(t)
	w.rollOut(workload{kind: "Deployment", spec: "replicas: 3"})
	screen := w.terminal("attach", "deploy/web").shows("has rolled out")
	fault("stop", "kubelet")
	defer fault("start", "kubelet")
	screen.shows("is not ready, so the state of 3 pods", "NotReady")
	w.grant("podtimeline-attach")
	for _, user := range []string{"", "reader"} { // who may not read nodes
		w.eventually("one problem", func() bool {
			got := w.start("attach", "deploy/web", "--as", user, "--no-logs", "--for", "1s", "-o", "json").exits(0).report().Problems
			return len(got) == 1 && got[0].Code == "node-not-ready" && got[0].Node != "" && len(got[0].Pods) == 3
		})
	}
}
