package recording

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

// withSecrets has a value that begins "hunter" in every place where one can sit.
func withSecrets() (all []timeline.Observation) {
	for i, value := range []string{"hunter1", "hunter1", "hunter2"} {
		deployment := Deployment("web", 1, Template("PASSWORD", value))
		set, config := ReplicaSet(deployment, i+1, i), ConfigMap(value)
		set.Annotations[timeline.ChangeCauseAnnotation] = "use " + value + ": kubectl set env OTHER=hunter3"
		config.BinaryData = map[string][]byte{"key": []byte("hunter4")}
		config.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: value}
		revision := &appsv1.ControllerRevision{ObjectMeta: Meta("revision-"+set.Name, i, nil)}
		revision.Data.Raw = must(json.Marshal(deployment))
		all = append(all, SeenObject(i, set), SeenObject(i, revision), SeenObject(i, config), Seen(i, PodOf(set, "bcdfg", Running(0, 0))))
	}
	return all
}

func TestAJournalHasTheValuesAndItsFileOnlyWhichChanged(t *testing.T) {
	var journal Journal
	for _, o := range withSecrets() {
		must(0, journal.Add(o))
	}
	if pod := must(journal.At(3)).Pod; pod.Spec.Containers[0].Env[0].Value != "hunter1" {
		t.Errorf("the screen gets %v", pod.Spec.Containers[0].Env)
	}
	path := filepath.Join(t.TempDir(), "saved")
	must(0, journal.Snapshot(At(9))(path))
	text := string(must(os.ReadFile(path)))
	const hunterInBase64 = "aHVudGVy"
	if strings.Contains(text, "hunter") || strings.Contains(text, hunterInBase64) || !strings.Contains(text, "kubectl set env OTHER") {
		t.Errorf("got %s", text)
	}

	replayed, _, err := readAll(text)
	must(0, err)
	byKind := map[string][]*timeline.Resource{}
	for r := range Fold(replayed...).Resources() {
		byKind[r.Kind] = append(byKind[r.Kind], r)
	}
	for _, kind := range []string{"ReplicaSet", "ControllerRevision"} {
		if r := byKind[kind]; !slices.Equal(r[0].Settings, r[1].Settings) || slices.Equal(r[1].Settings, r[2].Settings) {
			t.Errorf("%s: only the third differs, and got %v", kind, r)
		}
	}
	if writes := &byKind["ConfigMap"][0].Writes; writes.Len() != 2 || len(writes.Last().Keys) != 1 {
		t.Errorf("want its creation and a write to MODE, got %+v", writes.Last())
	}
}
