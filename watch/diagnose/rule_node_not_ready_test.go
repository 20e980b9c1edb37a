package diagnose_test

import (
	"testing"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestNodeNotReady(t *testing.T) {
	serving := Seen(1, Pod(Running(0, 0)))
	findsNothing(t, manyPods, serving, SeenObject(2, node("True", "")))
	finds(t, "node-not-ready", "Node node is not ready, so the state of 1 pod", manyPods, serving, SeenObject(2, node("Unknown", "")))
	finds(t, "node-not-ready", "Node node stopped reporting", manyPods, seenWith(50, Running(0, 0), onALostNode))
	finds(t, "node-not-ready", "The deletion of 1 pod is stuck", manyPods, seenWith(900, Running(0, 0), onALostNode, deletedAt(300)))
	finds(t, "node-not-ready", "Node node is not ready.", savedFile, SeenObject(2, node("False", "")))
}
