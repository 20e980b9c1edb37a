package timeline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
)

// hasLasted is true of any saved state, which does not say how long it has been so.
func (p *Pod) hasLasted(since, now time.Time) bool {
	return p.Lacks(evidence.Timing) || now.Sub(since) >= patience
}

// unitFinding reports a memory limit written with m, for thousandths of a byte, or with no unit.
func (p *Pod) unitFinding() Finding {
	const leastMeant = 1 << 20
	for _, c := range p.Containers {
		limit := c.Spec.Resources.Limits[corev1.ResourceMemory]
		if !limit.IsZero() && limit.Value() < leastMeant && !c.Running() && c.Kind != Ephemeral {
			f := found(memoryUnit, usual, Facts{Kind: c.Kind, Names: limit.String(), Memory: Memory{Limit: limit.Value()}})
			f.Container = c.Name
			return f
		}
	}
	return nothing
}

// isAHelper knows by a word of its name a container that serves others, and so never finishes by itself.
func isAHelper(name string) bool {
	words := []string{"proxy", "envoy", "sidecar", "vault-agent", "daprd", "fluent", "fluentd", "fluentbit", "otel", "promtail", "filebeat"}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains("-"+name+"-", "-"+word+"-") })
}

// workDoneFinding reports a pod that cannot finish, because a helper which is no native sidecar outlives its work.
func (p *Pod) workDoneFinding(now time.Time) Finding {
	var helpers []string
	var done time.Time
	for _, c := range p.Containers {
		switch r := c.Runs.Last(); {
		case c.Kind != App:
		case c.Running() && isAHelper(c.Name):
			helpers = append(helpers, c.Name)
		case r == nil || r.Cause != Completed || p.Restarts(c, r):
			return nothing
		default:
			done = latest(done, r.To)
		}
	}
	if len(helpers) == 0 || done.IsZero() || !p.hasLasted(done, now) || !p.DeleteAsked.IsZero() {
		return nothing
	}
	f := found(workDone, usual, Facts{Names: strings.Join(helpers, ", ")})
	f.Container = helpers[0]
	return f
}

func (p *Pod) resizeFinding(now time.Time) Finding {
	state, since, message := string(p.Object.Status.Resize), time.Time{}, "" // all that 1.32 has
	for _, kind := range []corev1.PodConditionType{corev1.PodResizeInProgress, corev1.PodResizePending} {
		if c := condition(p.Object, kind); c.Status == corev1.ConditionTrue {
			state, since, message = cmp.Or(c.Reason, "InProgress"), Known(c.LastTransitionTime.Time), c.Message
		}
	}
	for _, s := range Statuses(p.Object) {
		c := p.Container(s.Name)
		if state == "" || p.Done() || c == nil || s.Resources == nil || !p.hasLasted(cmp.Or(since, c.specs.changed, p.Seen), now) {
			continue
		}
		asked := slices.Concat(
			unmet("request", c.Spec.Resources.Requests, s.Resources.Requests),
			unmet("limit", c.Spec.Resources.Limits, s.Resources.Limits),
		)
		if len(asked) > 0 {
			f := found(resizing, usual, Facts{Kind: c.Kind, Reason: state, Names: strings.Join(asked, "; "), Message: message})
			f.Container = c.Name
			return f
		}
	}
	return nothing
}

func unmet(kind string, asked, has corev1.ResourceList) (words []string) {
	for _, name := range slices.Sorted(maps.Keys(asked)) {
		if want, got := asked[name], has[name]; want.Cmp(got) != 0 {
			words = append(words, fmt.Sprintf("%s %s %s was asked, and it has %s", name, kind, human.Quantity(name, want), human.Quantity(name, got)))
		}
	}
	return words
}

// routineWarnings hold nothing up, or have findings of their own.
var routineWarnings = []string{"FailedScheduling", "Unhealthy", "ProbeWarning", "BackOff", "DNSConfigForming", "MissingClusterDNS"}

// warningFinding gives a pod whose start has stalled its latest warning, whatever that is.
func (p *Pod) warningFinding(now time.Time) Finding {
	isWaiting := func(c *Container) bool { return c.Waiting() != nil && c.Kind != Ephemeral }
	isBusy := func(c *Container) bool { return c.Kind == Init && c.Running() }
	hasStalled := p.Object.Status.Phase == corev1.PodPending || slices.ContainsFunc(p.Containers, isWaiting)
	if !hasStalled || p.Done() || slices.ContainsFunc(p.Containers, isBusy) {
		return nothing
	}
	for _, e := range slices.Backward(p.Events) {
		switch {
		case slices.Contains([]string{"Pulling", "Pulled", "Created", "Started"}, e.Reason): // it has moved on since
			return nothing
		case e.Warning && !slices.Contains(routineWarnings, e.Reason) && p.hasLasted(e.First, now):
			return found(stalled, usual, Facts{Reason: e.Reason, Message: e.Message})
		}
	}
	return nothing
}

// deletionFinding reports a pod that outlives its grace period with no finalizer to hold it.
func (p *Pod) deletionFinding(now time.Time) Finding {
	if p.DeleteAsked.IsZero() || p.Deleted() || p.finalizerFinding(now).Code != "" {
		return nothing
	}
	facts := Facts{Names: p.Object.Spec.NodeName, Duration: now.Sub(p.DeleteAsked) - p.Grace}
	if e := p.LastEvent("FailedKillPod"); e != nil && p.hasLasted(e.First, now) {
		facts.Message = rootError(e.Message)
	} else if facts.Duration < patience {
		return nothing
	}
	if slices.ContainsFunc(p.Containers, (*Container).Running) {
		return found(deletionStuck, usual, facts)
	}
	return found(deletionStuck, afterWork, facts)
}

// Recovery returns when the run that got a container over its failures began, and how many it had had in a row.
func (c *Container) Recovery(now time.Time) (at time.Time, failures int) {
	last := c.LastEnded()
	if last == nil || !last.Crashed() || !c.Kind.Serves() || !c.recovered(last, now) {
		return time.Time{}, 0
	}
	return c.Runs.Last().From, last.Totals.InARow
}
