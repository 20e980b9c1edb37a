package timeline

import (
	"regexp"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Deletion is the grace period of a pod that is being deleted.
type Deletion struct {
	// Span ends when what still runs is killed.
	Span
	// Signal is SIGTERM, unless the container has a stopSignal.
	Signal string
	// HasPreStop means that a hook comes first. The signal follows it at Signalled, if that is known.
	HasPreStop bool
	Signalled  time.Time
}

// Deletion returns the grace period as a container has it, once the pod is being deleted.
func (p *Pod) Deletion(c *Container) (_ Deletion, begun bool) {
	if p.DeleteAsked.IsZero() {
		return Deletion{}, false
	}
	d := Deletion{Span: Span{p.DeleteAsked, p.DeleteAsked.Add(p.Grace)}, Signal: "SIGTERM", Signalled: p.DeleteAsked}
	if hooks := c.Spec.Lifecycle; hooks != nil && hooks.StopSignal != nil {
		d.Signal = string(*hooks.StopSignal)
	}
	if c.Kind == Sidecar { // it is signalled once the apps have stopped
		d.Signalled = time.Time{}
	}
	if hooks := c.Spec.Lifecycle; hooks != nil && hooks.PreStop != nil {
		d.HasPreStop, d.Signalled = true, time.Time{}
		if sleep, isASleep := sleepOf(hooks.PreStop); isASleep && c.Kind != Sidecar {
			d.Signalled = earliest(d.From.Add(sleep), d.To)
		}
	}
	return d, true
}

var sleepCommand = regexp.MustCompile(`^(?:\S*sh -c )?\S*sleep (\d{1,5})s?$`)

// sleepOf knows how long a hook takes only if it does nothing but sleep. Nothing reports the end of one.
func sleepOf(hook *corev1.LifecycleHandler) (_ time.Duration, isASleep bool) {
	if hook.Sleep != nil {
		return time.Duration(hook.Sleep.Seconds) * time.Second, true
	}
	if hook.Exec == nil {
		return 0, false
	}
	match := sleepCommand.FindStringSubmatch(strings.TrimSpace(strings.Join(hook.Exec.Command, " ")))
	if match == nil {
		return 0, false
	}
	sleep, err := time.ParseDuration(match[1] + "s")
	return sleep, err == nil
}
