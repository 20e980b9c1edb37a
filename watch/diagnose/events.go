package diagnose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

// startSteps are the reasons of the kubelet's events as it gets a container going (kubelet/events/event.go).
var startSteps = []string{"Pulling", "Pulled", "Created", "Started"}

func hasReason(reasons ...string) func(*timeline.Event) bool {
	return func(e *timeline.Event) bool { return slices.Contains(reasons, e.Reason) }
}

// lastEvent returns the container's latest event that has a reason and a phrase, or nil.
func (c container) lastEvent(reason, phrase string) *timeline.Event {
	return c.pod.LastEventOf(c.Name, func(e *timeline.Event) bool { return e.Reason == reason && strings.Contains(e.Message, phrase) })
}

// stands reports whether an event occurred, and the step that it was about is not known to have passed since.
func (p *pod) stands(e *timeline.Event, passed ...string) bool {
	if e == nil {
		return false
	}
	next := p.LastEventOf(e.Container, hasReason(passed...))
	return next == nil || next.Last.Before(e.Last)
}

// isRecent goes by the back-off: whatever keeps happening to a container has an event at least once in each.
func (p *pod) isRecent(e *timeline.Event) bool {
	return e != nil && p.isWithin(e.Last, timeline.BackOffReset+e.Within)
}

// stillHolds is true of an event that is recent, or after which the container has not started.
func (p *pod) stillHolds(e *timeline.Event) bool { return p.isRecent(e) || p.stands(e, "Started") }

// hasRecurred reports whether a failure came again after a real wait. The first retries of a mount come within a second.
func hasRecurred(e *timeline.Event) bool {
	const realWait = 10 * time.Second
	return e != nil && e.Last.Sub(e.First) >= realWait
}

// standingError returns the kubelet's error in creating or starting the container, if that has not passed, or nothing.
func (c container) standingError() string {
	isOne := func(e *timeline.Event) bool {
		return e.Reason == "Failed" && strings.HasPrefix(e.Message, "Error: ") && !strings.Contains(e.Message, "ImagePull")
	}
	if e := c.pod.LastEventOf(c.Name, isOne); c.pod.stands(e, "Started") {
		return strings.TrimPrefix(e.Message, "Error: ")
	}
	return ""
}

var (
	volumeReasons  = []string{"FailedMount", "FailedAttachVolume", "FailedMapVolume"}
	sandboxReasons = []string{"FailedCreatePodSandBox", "NetworkNotReady"}
	// waitedTooLong is the volume manager's own warning, which names no cause (volume_manager.go, WaitForAttachAndMount).
	waitedTooLong = []string{"timed out waiting for the condition", "unattached volumes="}
)

// setupFailure returns the warning about a volume or the sandbox that keeps every container from starting, or nil.
func (p *pod) setupFailure() *timeline.Event {
	e := p.LastEvent(slices.Concat(volumeReasons, sandboxReasons)...)
	if e == nil {
		return nil
	}
	if mentions(e.Message, waitedTooLong) {
		hasACause := func(e *timeline.Event) bool {
			return slices.Contains(volumeReasons, e.Reason) && !mentions(e.Message, waitedTooLong)
		}
		e = cmp.Or(p.LastEventOf("", hasACause), e)
	}
	isPast := p.Finished() || slices.ContainsFunc(p.Containers, isPastSetup)
	if p.Lacks(evidence.Status) {
		isPast = !p.stands(e, startSteps...)
	}
	if isPast {
		return nil
	}
	return e
}

// isPastSetup reports whether the kubelet has got as far as a container.
func isPastSetup(c *timeline.Container) bool {
	h := c.Waiting()
	return h != nil && h.Blocked() || c.Runs.Len() > 0 || c.HasBegunToPull()
}

// volumeFailure is a warning about a volume, taken apart.
type volumeFailure struct {
	// volume is in quotes, or empty if the warning does not name one.
	volume, message string
	hasRecurred     bool
}

// volumeError is from operationexecutor/operation_generator.go.
var volumeError = regexp.MustCompile(`failed for volume (".*?") : (.*)`)

func (p *pod) volumeFailure() *volumeFailure {
	e := p.setupFailure()
	if e == nil || !slices.Contains(volumeReasons, e.Reason) {
		return nil
	}
	v := &volumeFailure{message: e.Message, hasRecurred: hasRecurred(e)}
	if m := volumeError.FindStringSubmatch(e.Message); m != nil {
		v.volume, v.message = m[1], m[2]
	}
	return v
}

func (v volumeFailure) words() string {
	if v.volume == "" {
		return human.Because("A volume cannot be mounted", v.message)
	}
	return human.Because("Volume "+v.volume+" cannot be mounted", v.message)
}
