package report

import (
	"os"
	"strings"
	"testing"

	"podtimeline/watch/saved"
	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

// replayed folds a file of any form.
func replayed(t *testing.T, path string) *timeline.Timeline {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	var tl timeline.Timeline
	if _, err := saved.Read(file, func(o timeline.Observation) bool { tl.Apply(o); return true }); err != nil {
		t.Fatal(err)
	}
	return &tl
}

// sevenBadMinutes is a real Deployment of four pods with three bad revisions, of which two were rolled back.
const sevenBadMinutes = "../../testdata/workloads/shop-three-failures.jsonl.gz"

// replica is a pod that has crashed after logging a line, or without one is healthy.
type replica struct {
	suffix, node, fatal string
	exit                int32
}

func deploymentOf(replicas ...replica) *timeline.Timeline {
	d := Deployment("web", int32(len(replicas)), Template("MODE", "a-private-value"))
	set := ReplicaSet(d, 1, 0)
	tl := Fold(SeenObject(0, d), SeenObject(0, set))
	for _, r := range replicas {
		status := Running(0, 1)
		if r.fatal != "" {
			status = BackingOff(Ended(1, 5, 6, r.exit), "10s")
		}
		pod := PodOf(set, r.suffix, status)
		pod.Spec.NodeName = r.node
		tl.Apply(Seen(7, pod))
		if r.fatal != "" {
			logged := Log(7, 1, r.fatal)
			logged.Log.Pod = pod.UID
			tl.Apply(logged)
		}
	}
	return tl
}

func wantAll(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in\n%s", want, text)
		}
	}
}
