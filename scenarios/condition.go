package scenarios

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtimeline/watch/timeline"
)

// Condition holds when every field that is set does. An empty one holds as soon
// as the pod exists.
type Condition struct {
	// Life chooses among the pods that had the name, from 1. The default is the latest.
	Life int `json:"life"`

	Phase      corev1.PodPhase `json:"phase"`
	Ready      string          `json:"ready"`      // the READY column
	Statuses   []string        `json:"statuses"`   // STATUS has been these, in this order
	Finding    timeline.Code   `json:"finding"`    // is among the findings
	Healthy    bool            `json:"healthy"`    // there is no finding
	NeverReady bool            `json:"neverReady"` // the pod has not been ready
	Event      string          `json:"event"`      // an event has this reason
	Deleted    bool            `json:"deleted"`
	Age        metav1.Duration `json:"age"` // at least
	All        []Condition     `json:"all"`

	// The rest are about this container.
	Container string            `json:"container"`
	Runs      *int              `json:"runs"`     // exactly
	Started   int               `json:"started"`  // runs, at least
	Ended     int               `json:"ended"`    // runs, at least
	Pulls     int               `json:"pulls"`    // failed pulls, at least
	Flaps     int               `json:"flaps"`    // at least
	Cause     timeline.Cause    `json:"cause"`    // of the last run to end
	ExitCode  *int32            `json:"exitCode"` // of the last run to end
	BackOffs  []metav1.Duration `json:"backOffs"` // the first measured waits fit these
	After     string            `json:"after"`    // it started once this container had finished
	Log       map[string]int    `json:"log"`      // the latest run printed each line this often
}

func (c Condition) met(lives []*timeline.Pod, now time.Time) bool {
	if len(lives) == 0 || c.Life > len(lives) {
		return false
	}
	p := lives[len(lives)-1]
	if c.Life > 0 {
		p = lives[c.Life-1]
	}
	return c.metByPod(p, now) &&
		(c.Container == "" || p.Container(c.Container) != nil && c.metByContainer(p, p.Container(c.Container))) &&
		!slices.ContainsFunc(c.All, func(part Condition) bool { return !part.met(lives, now) })
}

func (c Condition) metByPod(p *timeline.Pod, now time.Time) bool {
	statuses := c.Statuses
	for _, change := range p.Statuses.From(0) {
		if len(statuses) == 0 {
			break
		}
		if change.Status == statuses[0] {
			statuses = statuses[1:]
		}
	}
	return len(statuses) == 0 &&
		(c.Phase == "" || p.Object.Status.Phase == c.Phase) &&
		(c.Ready == "" || p.Columns.Ready() == c.Ready) &&
		(c.Finding == "" || slices.ContainsFunc(p.Findings(now), func(f timeline.Finding) bool { return f.Code == c.Finding })) &&
		(!c.Healthy || len(p.Findings(now)) == 0) &&
		(!c.NeverReady || p.NeverReady()) &&
		(c.Event == "" || slices.ContainsFunc(p.Events, func(e timeline.Event) bool { return e.Reason == c.Event })) &&
		(!c.Deleted || p.Deleted()) &&
		now.Sub(p.Created) >= c.Age.Duration
}

func (c Condition) metByContainer(p *timeline.Pod, container *timeline.Container) bool {
	return c.countsMatch(container) && c.lastEndMatches(container.LastEnded()) && c.waitsFit(container) && c.logMatches(container) &&
		(c.After == "" || startedAfter(container, p.Container(c.After)))
}

func (c Condition) countsMatch(container *timeline.Container) bool {
	started, ended, pulls := container.Runs.Len()+container.UnseenRuns(), 0, 0
	if last := container.LastEnded(); last != nil {
		ended = last.Number + 1
	}
	if pull := container.Pulls.Last(); pull != nil {
		pulls = pull.Number
	}
	enough := started >= c.Started && ended >= c.Ended && pulls >= c.Pulls && container.Flaps >= c.Flaps
	return enough && (c.Runs == nil || started == *c.Runs)
}

func (c Condition) lastEndMatches(last *timeline.Run) bool {
	if last == nil {
		return c.Cause == "" && c.ExitCode == nil
	}
	causeMatches := c.Cause == "" || last.Cause == c.Cause
	codeMatches := c.ExitCode == nil || last.Exited && last.ExitCode == *c.ExitCode
	return causeMatches && codeMatches
}

func (c Condition) waitsFit(container *timeline.Container) bool {
	for i, nominal := range c.BackOffs {
		if wait, ok := container.WaitBefore(i + 1); !ok || !(timeline.BackOff{Wait: nominal.Duration}).Fits(wait) {
			return false
		}
	}
	return true
}

func (c Condition) logMatches(container *timeline.Container) bool {
	for text, times := range c.Log {
		if printed(container.Runs.Last(), text) != times {
			return false
		}
	}
	return true
}

func printed(r *timeline.Run, text string) (times int) {
	if r == nil {
		return 0
	}
	for _, line := range r.Log.Lines {
		if line.Text == text {
			times++
		}
	}
	return times
}

func startedAfter(c, other *timeline.Container) bool {
	if other == nil || c.Runs.Len() == 0 || other.Runs.Len() == 0 {
		return false
	}
	finished := other.Runs.Last().Finished
	return !finished.IsZero() && !c.Runs.At(0).Started.Before(finished)
}
