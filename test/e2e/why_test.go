//go:build unix

package e2e

import (
	"os"
	"regexp"
	"testing"
)

func TestRolloutsSayWhyOnTheFirstScreen(t *testing.T) {
	const javaTrace = `frames() { for i in $(seq 45); do printf '\tat com.example.Pool.open(Pool.java:%s)\n' $i; done; }
echo 'ERROR Application run failed'; echo 'java.lang.IllegalStateException: no pool'; frames
echo 'Caused by: java.sql.SQLException: The attempt failed.'; frames; echo 'Caused by: java.net.UnknownHostException: db'; frames
for i in $(seq 15); do echo "INFO pool $i has 0 idle"; done; exit 1`
	for name, c := range map[string]struct {
		workload
		shows []string
	}{
		"a long trace": {workload{script: javaTrace}, []string{"│ Caused by: java.net.UnknownHostException: db"}},
		"a panic beyond the tail": {
			workload{script: `echo 'panic: nil map'; yes 'goroutine 1 [select]:' | head -900; exit 2`}, []string{"│ panic: nil map"},
		},
		"replicas that die alike": {
			workload{spec: "replicas: 3", script: `echo "$(date -Is) FATAL dial 10.0.0.$RANDOM:5432: timeout"; exit 1`},
			[]string{"failing on 3 of 3 pods, ", "│ FATAL dial 10.0.0."},
		},
		"a tight probe": {
			workload{
				script:    "sleep 60; " + listen,
				container: "livenessProbe: {tcpSocket: {port: 8080}, initialDelaySeconds: 6, periodSeconds: 3, failureThreshold: 2}",
			},
			[]string{"about 12s after each start", "add a startupProbe"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := parallelWorld(t)
			w.apply(deployment(c.workload).String())
			w.terminal("attach", "deploy/web").shows(c.shows...)
		})
	}
}

func TestMemoryThatLeaksIsSeenBeforeTheKill(t *testing.T) {
	if os.Getenv("PODTIMELINE_E2E_METRICS") == "" {
		t.Skip("set PODTIMELINE_E2E_METRICS if the cluster has metrics-server")
	}
	w := parallelWorld(t)
	w.terminal("run", "memory-leak", "--record", "r").
		shows("memory sample", "reaches its limit", "It had grown steadily").quits()
	replayed := w.start("replay", "r", "-o", "json").exits(0).stdout.String()
	w.contains(replayed, "It had grown steadily")
	if !regexp.MustCompile(`"peakMemoryBytes": [3-6]\d{7}\b`).MatchString(replayed) {
		t.Error("no run has a sample near its limit")
	}
}
