package timeline

import (
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Stage is one part of a pod's start-up.
type Stage struct {
	Name string
	Span
}

// Took returns the stage's length.
func (s Stage) Took() time.Duration { return s.To.Sub(s.From) }

// Stages are a start-up, end to end, from the pod's creation.
type Stages []Stage

// Largest returns the stage that took longest.
func (s Stages) Largest() (largest Stage) {
	for i, stage := range s {
		if i == 0 || stage.Took() > largest.Took() {
			largest = stage
		}
	}
	return largest
}

// stager lays stages end to end, so that they add up whatever the times say.
type stager struct {
	stages  Stages
	at, end time.Time
	stuck   bool // a stage has not finished
}

// until ends a stage at a time; the zero time means that it is still going.
func (s *stager) until(name string, to time.Time) {
	if s.stuck {
		return
	}
	s.stuck = to.IsZero()
	to = latest(s.at, earliest(to, s.end))
	if n := len(s.stages); n > 0 && s.stages[n-1].Name == name {
		s.stages[n-1].To = to
	} else {
		s.stages = append(s.stages, Stage{name, Span{s.at, to}})
	}
	s.at = to
}

// start adds the stages up to a container's first run. lead names the time
// before it that is not an image pull.
func (s *stager) start(c *Container, lead string) {
	var started time.Time
	if r := c.Runs.At(0); r != nil {
		started = r.From
	}
	if pull := c.pulling; !pull.From.IsZero() && (started.IsZero() || !pull.From.After(started)) {
		s.until(lead, pull.From)
		s.until("pull "+c.Spec.Image, earliest(pull.To, started))
		lead = "start " + c.Name
	}
	s.until(lead, started)
}

// Startup returns where the time went from creation until the pod was first
// ready or, while it has not been, until now. It is empty when the status no
// longer dates the start-up.
func (p *Pod) Startup(now time.Time) Stages {
	_, ready := p.TimeToReady()
	if !ready && (!p.NeverReady() || p.Done()) {
		return nil
	}
	for _, c := range p.Containers {
		if r := c.Runs.At(0); r != nil && p.Rerun(c, r) || c.Kind != Ephemeral && c.UnseenRuns() > 0 {
			return nil
		}
	}
	s := stager{at: p.Created, end: earliest(p.firstReady, now)}
	var scheduled time.Time
	if c := condition(p.Object, corev1.PodScheduled); c.Status == corev1.ConditionTrue || p.Object.Spec.NodeName != "" {
		scheduled = latest(p.Created, known(c.LastTransitionTime.Time))
	}
	s.until("scheduling", scheduled)
	// PodReadyToStartContainers can be set as late as the first start, so the
	// first image event marks the end of the sandbox when there is one.
	sandbox, withImage := "sandbox", "sandbox and image"
	if p.lastEvent("FailedMount", "FailedAttachVolume") != nil {
		sandbox, withImage = "volumes and sandbox", "volumes, sandbox and image"
	}
	for i, c := range p.Containers {
		lead := "gap before " + c.Name
		if c.Kind == App {
			lead = "app start"
		}
		switch {
		case c.Kind == Ephemeral:
			continue
		case i > 0:
		case c.pulling == Span{} && c.Runs.Len() > 0:
			lead = withImage
		case c.pulling.From.IsZero() && !c.pulling.To.IsZero():
			s.until(sandbox, c.pulling.To)
		default:
			lead = sandbox
		}
		s.start(c, lead)
		switch r := c.Runs.At(c.RunAt(s.end)); {
		case r == nil || c.Kind == App:
		case c.Kind == Init && r.Cause == Completed:
			s.until("init "+c.Name, r.To)
		case c.Kind == Init:
			s.until("init "+c.Name, time.Time{})
		case c.Spec.StartupProbe != nil && c.Unready.Len() > 0 && !c.ReadinessUnseenAt(c.Unready.At(0).To):
			s.until("sidecar "+c.Name, c.Unready.At(0).To)
		}
	}
	for _, c := range p.Containers {
		if i := c.RunAt(s.end); c.Kind.serves() && (i > 0 || i == 0 && c.Runs.At(0).Failed() && !ready) {
			var again time.Time
			if r := c.Runs.At(i); ready || !r.Ended {
				again = r.From
			}
			s.until("restarts of "+c.Name, again)
		}
	}
	s.until("readiness", p.firstReady)
	return s.stages
}
