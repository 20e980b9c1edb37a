package diagnose

import (
	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

var _ = register(rule[failedStart]{
	Code:            "start-error",
	Rank:            cannotStart + 7,
	Needs:           evidence.Columns,
	Reasons:         []string{"Failed", "FailedPostStartHook"},
	Statuses:        []string{"StartError", "RunContainerError", "ContainerCannotRun", "PostStartHookError"},
	Death:           checkStartError,
	ContainerEvents: checkStartErrorInEvents,
	Words:           wordStartError,
})

type failedStart struct {
	who
	Death
	// byHook means that its postStart hook failed. Otherwise the message is the runtime's.
	byHook  bool
	message string
}

// cannotStartProcess tells an error in starting a container from one in creating it (containerd's container_start.go).
var cannotStartProcess = []string{"OCI runtime", "failed to start container", "containerd task"}

func checkStartError(d death) *failedStart {
	if d.run.Cause != timeline.StartError || d.run.NeverStarted() && mentions(d.run.Message, limitTooLow) {
		return nil
	}
	f := &failedStart{who: d.who(), Death: d.ending().Death, byHook: !d.run.NeverStarted()}
	if !f.byHook {
		f.message = startFailure(d.run.Message)
	}
	return f
}

func checkStartErrorInEvents(c container) *failedStart {
	if message := c.standingError(); message != "" {
		return &failedStart{who: c.who(), message: startFailure(message)}
	}
	if c.pod.stillHolds(c.lastEvent("FailedPostStartHook", "")) {
		return &failedStart{who: c.who(), byHook: true}
	}
	return nil
}

func wordStartError(f failedStart) Finding {
	if f.byHook {
		return Finding{
			Summary: f.says("was killed because its postStart hook failed."), Death: f.Death,
			Next: advice("Check the hook; the kubelet's log on the node has its output."),
		}
	}
	return Finding{
		Summary: human.Because(f.says("cannot start"), f.message), Message: f.message, Death: f.Death,
		Next: advice("Check the command, its path in the image, and the mounts."),
	}
}
