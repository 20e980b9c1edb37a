package timeline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"podtimeline/watch/kinds"
	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

func only(tl *timeline.Timeline) *timeline.Resource { return slices.Collect(tl.Resources())[0] }

// The entries are as `kubectl create` and then `kubectl patch` or `apply` leave them.
func TestAConfigMapsLastWriteIsKnownAfterwards(t *testing.T) {
	entry := func(at int, fields string) metav1.ManagedFieldsEntry {
		return metav1.ManagedFieldsEntry{Time: new(Stamp(at)), FieldsV1: metav1.NewFieldsV1(fields)}
	}
	created := entry(0, `{"f:data": {".": {}, "f:OTHER": {}}}`)
	for name, c := range map[string]struct {
		later metav1.ManagedFieldsEntry
		kind  timeline.WriteKind
		keys  int
	}{
		"one key":          {entry(30, `{"f:data": {"f:MODE": {}}}`), timeline.KeysChanged, 1},
		"several keys":     {entry(30, `{"f:data": {"f:MODE": {}}, "f:binaryData": {"f:B": {}}}`), timeline.SomeKeysChanged, 2},
		"a label or a key": {entry(30, `{"f:data": {"f:MODE": {}}, "f:metadata": {"f:labels": {"f:chart": {}}}}`), timeline.Rewritten, 1},
		"a label":          {entry(30, `{"f:metadata": {"f:labels": {}}}`), timeline.ConfigCreated, 0},
	} {
		config := ConfigMap("bad")
		config.ManagedFields = []metav1.ManagedFieldsEntry{c.later, created}
		write := only(Fold(SeenObject(90, config))).Writes.Last()
		if write.Kind != c.kind || len(write.Keys) != c.keys || c.keys > 0 && !write.At.Equal(At(30)) {
			t.Errorf("%s: got %+v", name, write)
		}
	}
}

func TestAConfigMapThatIsReplacedKeepsItsHistory(t *testing.T) {
	replaced, deletion := ConfigMap("bad"), SeenObject(20, ConfigMap("ok"))
	replaced.UID, deletion.Type = "another", timeline.Deleted
	writes := &only(Fold(SeenObject(1, ConfigMap("ok")), SeenObject(5, ConfigMap("ok")), deletion, SeenObject(21, replaced))).Writes
	if last := writes.Last(); writes.Len() != 3 || *last.Keys[0].From != "ok" || *last.Keys[0].To != "bad" {
		t.Errorf("got %d writes, the last %+v", writes.Len(), last)
	}
}

func TestANodesTroublesAreDatedByItsConditions(t *testing.T) {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node"}}
	node.Status.NodeInfo.BootID = "first"
	node.Status.Conditions = []corev1.NodeCondition{
		{Type: corev1.NodeDiskPressure, Status: corev1.ConditionUnknown, LastTransitionTime: Stamp(40)},
		{Type: corev1.NodeReady, Status: corev1.ConditionUnknown, LastTransitionTime: Stamp(40), Message: "stopped posting"},
	}
	tl := Fold(SeenObject(90, node), SeenObject(95, node))
	node.Status.NodeInfo.BootID, node.Spec.Unschedulable = "second", true
	node.Status.Conditions[0].Status, node.Status.Conditions[1].Status = corev1.ConditionTrue, corev1.ConditionTrue
	tl.Apply(SeenObject(100, node))
	var got []string
	for _, state := range only(tl).States.From(0) {
		got = append(got, fmt.Sprint(state.At.Sub(At(0)), state.Troubles))
	}
	if want := []string{"40s [NotReady]", "1m40s [DiskPressure Cordoned]"}; !slices.Equal(got, want) || !only(tl).Rebooted().Equal(At(100)) {
		t.Errorf("got %q, rebooted at %v", got, only(tl).Rebooted())
	}
}

func TestAPodIsNamedAfterItsOwnControllerOnly(t *testing.T) {
	const long = "a-name-that-is-longer-than-the-fifty-eight-characters-that-fit-6bd58"
	for _, c := range []struct {
		pod, kind, controller string
		want                  bool
	}{
		{"web-6bd58-5qdrh", "ReplicaSet", "web-6bd58", true},
		{"web-6bd58-5qdrh", "DaemonSet", "web", false},
		{"web-proxy", "DaemonSet", "web", false},
		{"db-12", "StatefulSet", "db", true},
		{"db-backup-0", "StatefulSet", "db", false},
		{"etl-3-5qdrh", "Job", "etl", true},
		{long[:58] + "5qdrh", "ReplicaSet", long, true},
	} {
		if kinds.NamesPod(c.pod, c.kind, c.controller) != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestAChangeAtTheEndOfALongValueShows(t *testing.T) {
	long := strings.Repeat("x", 20_000)
	key := only(Fold(SeenObject(1, ConfigMap(long+"a")), SeenObject(2, ConfigMap(long+"b")))).Writes.Last().Keys[0]
	if !strings.HasSuffix(*key.From, "a") || !strings.HasSuffix(*key.To, "b") || len(*key.To) > 1000 {
		t.Errorf("got %q", *key.To)
	}
}

func TestObjectsWhoseUIDsWereScrubbedStayApart(t *testing.T) {
	deployment := Deployment("web", 1, Template("DB", "db"))
	set := ReplicaSet(deployment, 1, 0)
	for _, uid := range []types.UID{"REDACTED", "node/node"} {
		deployment.UID, set.UID = uid, uid
		tl := Fold(SeenObject(1, deployment), SeenObject(1, set), Seen(1, Pod(Running(0, 0))))
		if len(slices.Collect(tl.Resources())) != 2 || tl.NodeOf(tl.Pods[0]) != nil {
			t.Errorf("%s is taken for another", uid)
		}
	}
}
