package scenarios

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"podtimeline/watch/timeline"
)

// lateEvidence is how long after its end a scenario waits for an expectation that
// needs a log or an event still on its way.
const lateEvidence = 5 * time.Second

// Progress is how far one pod has come through its scenario. It holds the time at
// which each cue came true, so that a recording can show it as of any moment.
type Progress struct {
	Scenario *Scenario
	// StepAt and MetAt go with the scenario's Steps and Expect. Zero is not yet.
	StepAt, MetAt []time.Time

	began, ended time.Time
	acted        int
}

// Guides holds the progress of every pod that a scenario made, by name.
type Guides map[types.NamespacedName]*Progress

// Due is an action that a scenario wants done now.
type Due struct {
	Pod types.NamespacedName
	Do  Verb
}

// Adopt starts to follow a pod, if a scenario made it.
func (g Guides) Adopt(p *timeline.Pod) {
	if name := p.Object.Labels[scenarioLabel]; name != "" && g[p.Name] == nil {
		if s, err := Find(name); err == nil {
			g[p.Name] = &Progress{Scenario: s, began: p.Seen, StepAt: make([]time.Time, len(s.Steps)), MetAt: make([]time.Time, len(s.Expect))}
		}
	}
}

// Update checks the cues against the timeline. changed is the pod that the last
// observation concerned, if any: that is how a scenario's pod is first noticed.
func (g Guides) Update(t *timeline.Timeline, changed *timeline.Pod) (due []Due) {
	if changed != nil && changed.WatchedFromBirth() { // later, its first steps would have been missed
		g.Adopt(changed)
	}
	for name, p := range g {
		if verb := p.update(t.Lives(t.Latest(name)), t.Now); verb != "" {
			due = append(due, Due{name, verb})
		}
	}
	return due
}

func (p *Progress) update(lives []*timeline.Pod, now time.Time) (due Verb) {
	latch := func(at *time.Time, c Condition) {
		if at.IsZero() && c.met(lives, now) {
			*at = now
		}
	}
	for i, step := range p.Scenario.Steps {
		latch(&p.StepAt[i], step.When)
	}
	for i, expectation := range p.Scenario.Expect {
		latch(&p.MetAt[i], expectation.When)
	}
	latch(&p.ended, p.Scenario.End)
	if actions := p.Scenario.Actions; p.acted < len(actions) && actions[p.acted].When.met(lives, now) {
		p.acted++
		return actions[p.acted-1].Do
	}
	return ""
}

// Step returns the index of the latest step reached by a time, or -1.
func (p *Progress) Step(at time.Time) int {
	for i, reached := range slices.Backward(p.StepAt) {
		if !reached.IsZero() && !reached.After(at) {
			return i
		}
	}
	return -1
}

// Met reports whether expectation i had come true by a time.
func (p *Progress) Met(i int, at time.Time) bool {
	return !p.MetAt[i].IsZero() && !p.MetAt[i].After(at)
}

// Unmet returns the expectations that had not come true by a time.
func (p *Progress) Unmet(at time.Time) (unmet []string) {
	for i, expectation := range p.Scenario.Expect {
		if !p.Met(i, at) {
			unmet = append(unmet, expectation.Say)
		}
	}
	return unmet
}

// Over reports whether the scenario had ended, or run out of time, by a time.
func (p *Progress) Over(at time.Time) bool {
	if !p.ended.IsZero() && !p.ended.After(at) {
		return len(p.Unmet(at)) == 0 || at.Sub(p.ended) > lateEvidence
	}
	return at.Sub(p.began) > p.Scenario.Timeout.Duration
}
