//go:build unix

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSavedFormsOfAnIncidentAgree(t *testing.T) {
	if os.Getenv("PODTIMELINE_E2E_AUDIT") == "" {
		t.Skip("set PODTIMELINE_E2E_AUDIT if the cluster is a .ci/testcluster that was started with TESTCLUSTER_AUDIT")
	}
	w := parallelWorld(t)
	namespace := w.namespace + "-shop"
	t.Cleanup(func() { w.kubectl("delete", "namespace", namespace, "--wait=false") })
	w.output("", "../../scripts/save-incident", namespace, w.dir)
	for _, form := range []string{"objects.json", "describe.txt", "dump", "dump.txt", "events.txt", "audit.log"} {
		replayed := w.start("replay", form, "-n", namespace, "-o", "json").exits(0)
		if got := replayed.report().Problems; len(got) != 1 || got[0].Code != "crash-loop" || got[0].Workload != "deployment/web" {
			t.Errorf("%s: got %+v", form, got)
		}
		if form != "events.txt" {
			w.contains(replayed.stdout.String(), "rev 2 is failing on 2 of 2 pods", "env[DB_URL]")
		}
	}

	audited := w.start("replay", "audit.log", "-n", namespace, "-o", "json").exits(0).stdout.String()
	w.contains(audited, "pod/cache evicted by admin (kubectl)")
	record, err := os.ReadFile(filepath.Join(w.dir, "runs.jsonl"))
	if err != nil || strings.Count(string(record), "\n") < 15 {
		t.Fatalf("the runtime's record is %q: %v", record, err)
	}
	for line := range strings.Lines(string(record)) {
		var run struct{ ID string }
		if err := json.Unmarshal([]byte(line), &run); err != nil || !strings.Contains(audited, `"containerd://`+run.ID+`"`) {
			t.Errorf("the audit log lacks %s: %v", line, err)
		}
	}
}
