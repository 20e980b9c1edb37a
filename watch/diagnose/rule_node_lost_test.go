package diagnose_test

import (
	"testing"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestNodeLost(t *testing.T) {
	finds(t, "node-lost", "Node node stopped reporting", seenWith(50, Running(0, 0), onALostNode))
	finds(t, "node-lost", "stopped reporting, so the containers' state may be out of date. The pod's deletion is stuck",
		seenWith(900, Running(0, 0), onALostNode, deletedAt(300)))
	finds(t, "node-lost", "node-2", file(t, "evidence/events-node-gone.txt")...)
	findsNothing(t, readText(t,
		"7m Warning NodeNotReady pod/a Node is not ready\n5m Normal TaintManagerEviction pod/a Cancelling deletion of Pod x/a")...)
}
