package diagnose_test

import (
	"testing"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestNodeRebooted(t *testing.T) {
	before, after := SeenObject(1, node("True", "first")), SeenObject(100, node("True", "second"))
	lost := seenWith(101, because("Unknown", Ended(0, 0, 99, 255)))
	finds(t, "node-rebooted", "Node node rebooted, which ended the containers of 1 pod", manyPods, before, after, lost)
	finds(t, "runtime-lost", "", manyPods, before, lost)
	finds(t, "failed", "exited 1", manyPods, before, after, seenWith(101, Ended(0, 0, 99, 1)))
}
