package timeline

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// kubelet tells apart the two ways in which kubelets come back to a container in
// back-off.
type kubelet int

const (
	unknownKubelet kubelet = iota
	pollingKubelet         // through 1.34: every 10 to 15 s
	timedKubelet           // from 1.35: after the time left, at most 60 s, times 1 to 1.5
)

func kubeletOf(version string) kubelet {
	switch minor := minorOf(version); {
	case minor == 0:
		return unknownKubelet
	case minor < 35:
		return pollingKubelet
	}
	return timedKubelet
}

// kubeletByWording reads the kind from a Started event, which 1.35 reworded.
func kubeletByWording(message string) kubelet {
	switch {
	case message == "Container started":
		return timedKubelet
	case strings.HasPrefix(message, "Started container"):
		return pollingKubelet
	}
	return unknownKubelet
}

// lateness returns how long after a back-off has run out the start can come.
func (k kubelet) lateness(backOff time.Duration) time.Duration {
	// Noticing the exit, the kubelet's one-second tick, the start itself, and rounding.
	const overhead = 4 * time.Second
	polling, timed := 15*time.Second, min(backOff/2, 30*time.Second)
	switch {
	case backOff == 0:
		return overhead
	case k == pollingKubelet:
		return polling + overhead
	case k == timedKubelet:
		return timed + overhead
	}
	return max(polling, timed) + overhead
}

// Forecast is when the kubelet will next try to start a container.
type Forecast struct {
	// Since is when the wait began.
	Since time.Time
	// Earliest and Latest bound the start. With no basis for the back-off they
	// span every step that it can be at.
	Earliest, Latest time.Time
	BackOff          BackOff
	// Pull marks the retry of an image pull rather than a restart.
	Pull bool
}

// Forecast returns the next start of a container that is waiting for one.
func (p *Pod) Forecast(c *Container) (Forecast, bool) {
	if p.Done() || !p.DeleteAsked.IsZero() || c.Running() {
		return Forecast{}, false
	}
	if h := c.Waiting(); h != nil && h.Blocked() {
		pull := c.LastPull()
		if pull == nil || !h.PullFailing() {
			return Forecast{}, false
		}
		return c.pullForecast(pull), true
	}
	r := c.Runs.Last()
	if r == nil || !p.Restarts(c, r) {
		return Forecast{}, false
	}
	return p.restartForecast(c, r), true
}

func (p *Pod) restartForecast(c *Container, r *Run) Forecast {
	f := Forecast{Since: r.To, BackOff: r.BackOff}
	if r.Finished.IsZero() || c.unseenTail > 0 {
		f.BackOff = BackOff{}
	}
	if f.BackOff.Basis == NoBasis {
		_, limit := r.entry.steps()
		f.Earliest, f.Latest = f.Since, f.Since.Add(limit+p.kubelet.lateness(limit))
		return f
	}
	f.Earliest = r.Finished.Add(f.BackOff.Wait)
	f.Latest = f.Earliest.Add(p.kubelet.lateness(f.BackOff.Wait))
	if forgotten := r.Started.Add(BackOffReset); forgotten.After(r.Finished) && forgotten.Before(f.Earliest) {
		// Housekeeping drops the entry even in mid-wait, and the next sync starts it.
		sync := 90 * time.Second
		if p.kubelet == pollingKubelet {
			sync = p.kubelet.lateness(maxBackOff)
		}
		f.Earliest, f.Latest = forgotten, earliest(f.Latest, forgotten.Add(sync+Rounding))
	}
	return f
}

// Restarts reports whether the kubelet starts c again after run r: the first
// matching rule decides, then the container's policy, then the pod's.
func (p *Pod) Restarts(c *Container, r *Run) bool {
	failed := !r.Exited || r.ExitCode != 0 || r.Cause.ByProbe()
	initPassed, podWasEnded := c.Kind == Init && !failed, r.Cause == Evicted || r.Cause == Deadline
	if c.Kind == Ephemeral || initPassed || podWasEnded {
		return false
	}
	if c.ruleFor(r) != nil {
		return true
	}
	policy := p.Object.Spec.RestartPolicy
	if c.Spec.RestartPolicy != nil {
		policy = corev1.RestartPolicy(*c.Spec.RestartPolicy)
	}
	return policy != corev1.RestartPolicyNever && (failed || policy != corev1.RestartPolicyOnFailure)
}

// RestartsAllAfter reports whether a run's exit matches a rule that has all the pod's containers restarted.
func (c *Container) RestartsAllAfter(r *Run) bool {
	rule := c.ruleFor(r)
	return rule != nil && rule.Action == corev1.ContainerRestartRuleActionRestartAllContainers
}

// ruleFor returns the first of the container's restart rules that a run's exit matches, or nil.
func (c *Container) ruleFor(r *Run) *corev1.ContainerRestartRule {
	for i, rule := range c.Spec.RestartPolicyRules {
		if codes := rule.ExitCodes; codes != nil && r.Exited &&
			slices.Contains(codes.Values, r.ExitCode) == (codes.Operator == corev1.ContainerRestartRuleOnExitCodesOpIn) {
			return &c.Spec.RestartPolicyRules[i]
		}
	}
	return nil
}
