package diagnose

import (
	"podtimeline/watch/evidence"
	"podtimeline/watch/timeline"
)

var _ = register(rule[who]{
	Code:     "runtime-lost",
	Rank:     cannotStart + 4,
	Needs:    evidence.Columns,
	Statuses: []string{timeline.LostByRuntime},
	Death:    checkRuntimeLost,
	Words:    wordRuntimeLost,
})

func checkRuntimeLost(d death) *who {
	if d.run.Reason != timeline.LostByRuntime || d.pod.Object.Status.Reason != "" {
		return nil
	}
	return new(d.who())
}

func wordRuntimeLost(f who) Finding {
	return Finding{
		Summary: f.says("was lost by its node's runtime, as after a restart of the node."),
		Next:    advice("Check the node; the program is not at fault."),
	}
}
