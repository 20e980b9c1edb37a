package diagnose

import (
	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

var _ = register(rule[failedCreate]{
	Code:            "create-error",
	Rank:            cannotStart + 6,
	Needs:           evidence.Columns,
	Reasons:         []string{"Failed"},
	Statuses:        []string{"CreateContainerConfigError", "CreateContainerError"},
	Blocks:          true,
	Waiting:         checkCreateError,
	ContainerEvents: checkCreateErrorInEvents,
	Words:           wordCreateError,
})

type failedCreate struct {
	who
	reason, message string
	retried         bool
}

// slowRuntime is what a runtime says whose disk is slow or full (containerd's and CRI-O's container_create.go).
var slowRuntime = []string{"deadline exceeded", "is reserved for", "no space left"}

func checkCreateError(c container, h *timeline.Hold) *failedCreate {
	return &failedCreate{c.who(), h.Reason, h.Message, c.wasRetried(h)}
}

func checkCreateErrorInEvents(c container) *failedCreate {
	if message := c.standingError(); message != "" && !mentions(message, cannotStartProcess) {
		return &failedCreate{who: c.who(), reason: "Failed", message: message}
	}
	return nil
}

func wordCreateError(f failedCreate) Finding {
	lead, next := f.says("cannot be created (%s)", f.reason), "Fix what the message names; the kubelet tries again every 10 to 15s."
	if mentions(f.message, slowRuntime) {
		lead, next = "The node's runtime cannot create "+f.name, "Check the node's disk and runtime; the program is not at fault."
	}
	return Finding{Summary: human.Because(lead, f.message), Next: advice(next), Message: f.message, Retried: f.retried}
}
