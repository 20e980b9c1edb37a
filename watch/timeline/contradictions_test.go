package timeline_test

import (
	"fmt"
	"slices"
	"time"

	"podtimeline/watch/diagnose"
	"podtimeline/watch/timeline"
)

// slack covers whole-second status times, and the kubelet's delay in publishing them.
const slack = 3 * time.Second

// comparison collects what a watch that saw less claims against one that saw all.
type comparison struct {
	early, late *timeline.Timeline
	found       []string
}

func contradictions(early, late *timeline.Timeline) []string {
	c := comparison{early: early, late: late}
	for _, p := range late.Pods {
		i := slices.IndexFunc(early.Pods, func(other *timeline.Pod) bool { return other.Object.UID == p.Object.UID })
		c.pod(early.Pods[i], p)
	}
	return c.found
}

func (c *comparison) differs(yes bool, what string, early, late any) {
	if yes {
		c.found = append(c.found, fmt.Sprintf("%s is %+v, but the late watch says %+v", what, early, late))
	}
}

func (c *comparison) pod(early, late *timeline.Pod) {
	c.differs(early.Columns != late.Columns, "kubectl's row", early.Columns, late.Columns)
	c.differs(late.NeverReady() && !early.NeverReady(), "never ready", false, true)
	want, wantKnown := early.TimeToReady()
	got, known := late.TimeToReady()
	c.differs(known && (!wantKnown || got != want), "the time to ready", want, got)
	for _, change := range late.Statuses.From(0) {
		c.differs(!change.Unseen && !hadStatusNear(early, change), "STATUS", "not that then", *change)
	}
	c.findings(diagnose.Of(c.early, early).Findings, diagnose.Of(c.late, late).Findings)
	c.startup(early.Startup(c.early.Now), late.Startup(c.late.Now))
	for i, container := range late.Containers {
		c.runs(early.Containers[i], container)
		c.pulls(early.Containers[i], container)
		want, wantKnown := early.Forecast(early.Containers[i])
		got, known := late.Forecast(container)
		apart := got.Latest.Before(want.Earliest) || want.Latest.Before(got.Earliest)
		c.differs(known && (!wantKnown || apart), "the next start", want, got)
	}
}

func hadStatusNear(p *timeline.Pod, change *timeline.StatusChange) bool {
	for _, had := range p.Statuses.From(p.StatusAt(change.At.Add(-slack))) {
		if had.At.Before(change.At.Add(slack)) && had.Status == change.Status {
			return true
		}
	}
	return false
}

// vaguer gives the codes that a finding comes out as when less is known.
var vaguer = map[diagnose.Code][]diagnose.Code{
	"probe-kill": {"crash-loop", "failed"},
	"flapping":   {"not-ready"},
}

func (c *comparison) findings(early, late []diagnose.Finding) {
	for _, f := range late {
		c.differs(!slices.ContainsFunc(early, func(known diagnose.Finding) bool {
			return known.Container == f.Container && (known.Code == f.Code || slices.Contains(vaguer[known.Code], f.Code))
		}), "what is wrong", early, f)
	}
}

func (c *comparison) startup(early, late timeline.Stages) {
	for _, stage := range late {
		i := slices.IndexFunc(early, func(other timeline.Stage) bool { return other.Name == stage.Name })
		c.differs(i >= 0 && (early[i].Took()-stage.Took()).Abs() > slack, "start-up", early, late)
	}
}

func (c *comparison) runs(early, late *timeline.Container) {
	c.differs(early.Runs.Len() != late.Runs.Len()+late.UnseenRuns(), "the number of runs", early.Runs.Len(), late.Runs.Len()+late.UnseenRuns())
	for i, got := range late.Runs.From(0) {
		what, want := fmt.Sprintf("%s run %d: ", late.Name, got.Number), early.Runs.At(got.Number)
		c.differs(
			got.ID != want.ID || !got.Started.Equal(want.Started) || !got.Finished.Equal(want.Finished),
			what+"its span",
			want.Span,
			got.Span,
		)
		claims := got.Cause != timeline.Unknown && want.Cause != timeline.Unknown
		c.differs(claims && got.Cause != want.Cause, what+"the cause", want.Cause, got.Cause)
		claims = got.BackOff.Basis != timeline.NoBasis && want.BackOff.Basis != timeline.NoBasis
		c.differs(claims && got.BackOff.Wait != want.BackOff.Wait, what+"the back-off", want.BackOff, got.BackOff)
		wantWait, _ := early.WaitBefore(got.Number)
		wait, measured := late.WaitBefore(i)
		c.differs(measured && wait != wantWait, what+"the wait before it", wantWait, wait)
		c.readiness(what, early, late, got)
	}
}

func (c *comparison) readiness(what string, early, late *timeline.Container, r *timeline.Run) {
	if early.Spec.ReadinessProbe == nil && early.Spec.StartupProbe == nil {
		return
	}
	for at := r.From.Add(slack); at.Before(r.End(c.late.Now).Add(-slack)); at = at.Add(time.Second) {
		want, got := early.UnreadyAt(at), late.UnreadyAt(at)
		steady := early.UnreadyAt(at.Add(-slack)) == want && early.UnreadyAt(at.Add(slack)) == want
		if steady && !late.ReadinessUnseenAt(at) && got != want {
			c.differs(true, fmt.Sprint(what, "unready at ", at), want, got)
			return
		}
	}
}

func (c *comparison) pulls(early, late *timeline.Container) {
	for _, got := range late.Pulls.From(0) {
		found := false
		for _, want := range early.Pulls.From(0) {
			same := got.Number == want.Number || got.AtLeast && got.Number < want.Number
			found = found || same && got.At.Sub(want.At).Abs() <= timeline.PullLag
		}
		c.differs(!found, "the last pull", early.Pulls.Last(), *got)
	}
}
