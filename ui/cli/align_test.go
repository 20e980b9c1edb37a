package cli

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
)

func demoJSON(t *testing.T, into any, names ...string) {
	t.Helper()
	var out, stderr bytes.Buffer
	if code := Run(append([]string{"podtimeline", "demo", "-o", "json"}, names...), Streams{Out: &out, Err: &stderr}); code != exitDone {
		t.Fatalf("exit code %d: %s", code, &stderr)
	}
	if err := json.Unmarshal(out.Bytes(), into); err != nil {
		t.Fatal(err)
	}
}

func TestEachSideIsReportedAsItIsAlone(t *testing.T) {
	names := []string{"crash@1.34", "bad-rollout", "init-requests", "crash@1.34"}
	var together struct{ Sides []map[string]any }
	demoJSON(t, &together, names...)
	for i, label := range []string{"crash@1.34", "bad-rollout", "init-requests", "crash@1.34 (2)"} {
		var alone map[string]any
		demoJSON(t, &alone, names[i])
		side := together.Sides[i]
		if side["label"] != label || side["start"] == nil {
			t.Errorf("side %d has label %v and start %v, want %s and a time", i, side["label"], side["start"], label)
		}
		delete(side, "label")
		delete(side, "start")
		if !reflect.DeepEqual(side, alone) {
			t.Errorf("%s differs from its report alone", label)
		}
	}
}
