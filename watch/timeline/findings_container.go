package timeline

import (
	"strings"
	"time"
)

const (
	// patience is how long an ordinary step may take before it is a finding.
	patience = 30 * time.Second
	// recovery is the least time a container must stay up for its crashes to be over, and readyRecovery if it is ready.
	recovery, readyRecovery = time.Minute, 15 * time.Second
)

// nothing is what a check returns that finds nothing wrong.
var nothing Finding

func found(code Code, form form, facts Facts) Finding {
	return Finding{Code: code, form: form, Facts: facts}
}

// withoutNothing copies, so that its many large arguments stay off the heap: it runs for every pod in every frame.
func withoutNothing(findings ...Finding) (some []Finding) {
	for i := range findings {
		if findings[i].Code != "" {
			some = append(some, findings[i])
		}
	}
	return some
}

func (p *Pod) containerFindings(c *Container, now time.Time) []Finding {
	findings := withoutNothing(p.stopped(c, now), p.stall(c, now), c.steppedClock())
	if len(findings) == 0 || findings[0].Code != outOfMemory { // which tells of the growth itself
		findings = append(findings, withoutNothing(p.growthFinding(c, now))...)
	}
	for i := range findings {
		findings[i].Container, findings[i].Kind = c.Name, c.Kind
	}
	return findings
}

// stopped explains why a container is not running, or has had to be restarted.
func (p *Pod) stopped(c *Container, now time.Time) Finding {
	// After a kubelet restart a failing pull reads ContainerCreating for a while.
	stillPulling := c.Runs.Len() == 0 && c.LastPull() != nil
	if h := c.Waiting(); h != nil && (h.Blocked() || stillPulling) {
		return c.blocked(h)
	}
	if r := c.LastEnded(); r != nil && !c.recovered(r, now) {
		return p.death(c, r, now)
	}
	return nothing
}

func (c *Container) steppedClock() Finding {
	if r := c.LastEnded(); r != nil && r.ClockStepped() {
		return found(clockStep, usual, Facts{})
	}
	return nothing
}

func (c *Container) blocked(h *Hold) Finding {
	switch {
	case h.PullFailing() || !h.Blocked():
		message := h.Message
		if pull := c.LastPull(); pull != nil {
			message = pull.Message
		}
		// The image's own name could hold any of the words.
		detail := firstShown(pullSigns, h.Reason+" "+strings.ReplaceAll(message, c.Spec.Image, ""))
		return found(imagePull, usual, Facts{Names: c.Spec.Image, Message: rootError(message), Detail: detail})
	case namesMissingConfig(h.Message):
		return found(missingConfig, usual, Facts{Message: h.Message, Detail: firstShown(configSigns, h.Message)})
	}
	return found(createError, usual, Facts{Reason: h.Reason, Message: h.Message})
}
