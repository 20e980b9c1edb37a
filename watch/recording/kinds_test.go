package recording

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/internal/codec"
	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

const savedWorkload = `{"kind": "List", "items": [
{"kind": "Event", "reason": "FailedCreate", "involvedObject": {"kind": "ReplicaSet", "name": "web-1", "uid": "rs"}},
{"kind": "Event", "reason": "Rebooted", "involvedObject": {"kind": "Node", "name": "n", "uid": "n"}},
{"kind": "Pod", "metadata": {"name": "web-1-a", "creationTimestamp": "2026-03-10T09:00:00Z",
  "ownerReferences": [{"kind": "ReplicaSet", "name": "web-1", "uid": "rs", "controller": true}]},
  "spec": {"nodeName": "n"}, "status": {"phase": "Pending"}},
{"kind": "ReplicaSet", "apiVersion": "apps/v1", "metadata": {"name": "web-1", "uid": "rs",
  "annotations": {"kubernetes.io/change-cause": "kubectl set env PASSWORD=hunter2", "deployment.kubernetes.io/revision": "7"},
  "ownerReferences": [{"kind": "Rollout", "name": "web", "uid": "custom", "controller": true}]},
  "spec": {"template": {"spec": {"containers": [{"name": "c", "env": [{"name": "PASSWORD", "value": "hunter2"}]}]}}}},
{"kind": "Node", "apiVersion": "v1", "metadata": {"name": "n", "uid": "another"}},
{"kind": "CronJob", "apiVersion": "batch/v1", "spec": {"jobTemplate": {"metadata": {"annotations": {"applied": "hunter2"}}}}},
{"kind": "Secret", "apiVersion": "v1", "stringData": {"password": "hunter2"}}
]}`

func TestWorkloadsAndNodesAreFoldedAndRecordedWithoutSecrets(t *testing.T) {
	saved, _, err := readAll(savedWorkload)
	must(0, err)
	saved = append(
		saved,
		timeline.Observation{At: At(1), Type: timeline.Added, Object: &corev1.Secret{StringData: map[string]string{"p": "hunter2"}}},
	)
	var recording strings.Builder
	for _, o := range saved {
		recording.Write(must(codec.Encode(o)))
	}
	if text := recording.String(); strings.Contains(text, "hunter2") || !strings.Contains(text, "PASSWORD") ||
		!strings.Contains(text, "revision") {
		t.Errorf("got %s", text)
	}
	replayed, _, err := readAll(recording.String())
	must(0, err)
	for name, tl := range map[string]*timeline.Timeline{"saved": Fold(saved...), "replayed": Fold(replayed...).Clone()} {
		owners, node := tl.Owners(tl.Pods[0].Object), tl.NodeOf(tl.Pods[0])
		if len(owners) != 2 || owners[1] != (timeline.Owner{Kind: "Rollout", Name: "web"}) || node == nil {
			t.Fatalf("%s: got owners %+v and node %v", name, owners, node)
		}
		if events := owners[0].Resource.Events; len(events) != 1 || events[0].Reason != "FailedCreate" || node.Marks.Len() != 1 {
			t.Errorf("%s: the ReplicaSet has %+v, and the node %+v", name, events, node.Events)
		}
	}
}
