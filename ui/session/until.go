package session

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/explain"
	"podtimeline/watch/timeline"
)

type condition string

const (
	ready     condition = "ready"
	done      condition = "done"
	succeeded condition = "succeeded"
	crash     condition = "crash"
	restarts  condition = "restarts"
)

// Until is the value of --until.
type Until struct {
	condition condition
	restarts  int
}

// Set reads the flag.
func (u *Until) Set(text string) error {
	count, counted := strings.CutPrefix(text, "restarts=")
	switch n, err := strconv.Atoi(count); {
	case slices.Contains([]condition{ready, done, succeeded, crash}, condition(text)):
		*u = Until{condition: condition(text)}
	case counted && err == nil && n >= 0:
		*u = Until{restarts, n}
	default:
		return errors.New("use ready, done, succeeded, crash or restarts=N")
	}
	return nil
}

func (u Until) String() string {
	if u.condition == restarts {
		return fmt.Sprintf("restarts=%d", u.restarts)
	}
	return string(u.condition)
}

// Type names the flag's value in help.
func (Until) Type() string { return "condition" }

func (u Until) given() bool { return u.condition != "" }

// check reports whether the condition holds and, if it is known that it never will, why not.
func (u Until) check(story *explain.Story) (holds bool, never string) {
	w := judgedAsAWhole(story)
	switch {
	case !u.given(), w == nil && story.Source.Kind != "": // which has yet to be observed
		return false, ""
	case w == nil, w.RollsOut() && u.condition == done: // it is over once its pods are
		return u.checkPods(story.Timeline)
	case w.RollsOut():
		holds, never = u.checkRollout(w, story.Timeline)
	default:
		holds, never = u.checkJob(w, story.Timeline)
	}
	if onlyLooksReady := u.condition == ready; !w.Gone.IsZero() && (!holds || onlyLooksReady) {
		return false, w.Title() + " was deleted"
	}
	return holds, never
}

// judgedAsAWhole returns the workload whose own status decides, or nil if the pods do. A
// selector may cover only some of a workload's pods, but one failed attempt never ends a Job.
func judgedAsAWhole(story *explain.Story) *explain.Workload {
	w := story.Subject()
	if w == nil || w == story.Target() || story.Source.Saved || story.Source.Workload && w.Kind == "Job" {
		return w
	}
	return nil
}

func (u Until) checkRollout(w *explain.Workload, t *timeline.Timeline) (holds bool, never string) {
	switch {
	case u.condition == ready && w.Outcome == explain.Failed:
		return false, w.Title() + " exceeded its progress deadline"
	case u.condition == ready:
		return w.Outcome == explain.Complete, ""
	case u.condition == succeeded:
		return false, w.Title() + " keeps its pods running, so use --until ready"
	}
	return u.checkPods(t)
}

func (u Until) checkJob(w *explain.Workload, t *timeline.Timeline) (holds bool, never string) {
	jobsAreUnknown := w.Kind == "CronJob" && len(w.Jobs) == 0
	switch {
	case jobsAreUnknown:
		return u.checkPods(t)
	case u.condition == done:
		return w.Outcome != explain.Progressing, ""
	case u.condition == succeeded && w.Outcome == explain.Failed:
		return false, "the Job has failed"
	case u.condition == succeeded:
		return w.Outcome == explain.Complete, ""
	}
	if holds, _ = u.checkPods(t); !holds && w.Kind == "Job" && w.Outcome != explain.Progressing {
		return false, "the Job has ended"
	}
	return holds, ""
}

// checkPods needs every pod to be ready, done or successful, and any one to crash or have the restarts.
func (u Until) checkPods(t *timeline.Timeline) (holds bool, never string) {
	some := func(is func(*timeline.Pod) bool) bool { return slices.ContainsFunc(t.Pods, is) }
	switch u.condition {
	case ready:
		isAwaited := func(p *timeline.Pod) bool { return !p.Ready() && !p.Done() && p.DeleteAsked.IsZero() }
		return some((*timeline.Pod).Ready) && !some(isAwaited), ""
	case done:
		return allDone(t), ""
	case succeeded:
		if some(endedIn(corev1.PodFailed)) {
			return false, "the pod has failed"
		}
		return allDone(t) && some(endedIn(corev1.PodSucceeded)), ""
	case crash:
		return some(func(p *timeline.Pod) bool { return crashedSince(p, t.Start) }), ""
	default:
		return some(u.hasTheRestarts), ""
	}
}

// endedIn leaves out a pod that was stopped by its deletion, which gives it one phase or the other.
func endedIn(phase corev1.PodPhase) func(*timeline.Pod) bool {
	wasStopped := func(c *timeline.Container) bool {
		return c.Kind == timeline.App && c.Runs.Len() > 0 && c.Runs.Last().Cause == timeline.Stopped
	}
	return func(p *timeline.Pod) bool {
		return p.Object.Status.Phase == phase && !slices.ContainsFunc(p.Containers, wasStopped)
	}
}

func (u Until) hasTheRestarts(p *timeline.Pod) bool {
	return p.Columns.Restarts >= u.restarts ||
		slices.ContainsFunc(p.Containers, func(c *timeline.Container) bool { return c.Restarts >= u.restarts })
}

// crashedSince allows for a finish that is cut to the second in which the watch began.
func crashedSince(p *timeline.Pod, start time.Time) bool {
	return slices.ContainsFunc(p.Containers, func(c *timeline.Container) bool {
		r := c.LastEnded()
		if r == nil || !r.Crashed() || c.Kind == timeline.Ephemeral {
			return false
		}
		seenToEnd := r.Observed().After(p.Seen) && !finishOf(r).Before(start.Truncate(time.Second))
		return seenToEnd || finishOf(r).After(start)
	})
}

// finishOf is the earliest that a run can have ended. On the axis it may end later in that second.
func finishOf(r *timeline.Run) time.Time {
	if !r.Finished.IsZero() && r.Finished.Before(r.To) {
		return r.Finished
	}
	return r.To
}

func allDone(t *timeline.Timeline) bool {
	return len(t.Pods) > 0 && !slices.ContainsFunc(t.Pods, func(p *timeline.Pod) bool { return !p.Done() })
}
