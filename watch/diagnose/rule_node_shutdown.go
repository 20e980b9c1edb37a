package diagnose

import (
	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
)

var nodeShutdown = register(rule[shutdown]{
	Code:     "node-shutdown",
	Rank:     nodeFails + 3,
	Needs:    evidence.Columns,
	Statuses: []string{"NodeShutdown"},
	Pod:      checkNodeShutdown,
	Words:    wordNodeShutdown,
})

type shutdown struct{ message string }

func checkNodeShutdown(p *pod) *shutdown {
	if !p.NodeShutDown() {
		return nil
	}
	return &shutdown{p.Object.Status.Message}
}

func wordNodeShutdown(f shutdown) Finding {
	return Finding{
		Summary: human.Because("Its node shut down, which ended the pod", f.message), Message: f.message,
		Next: advice("Check why the node went down; the program is not at fault."),
	}
}
