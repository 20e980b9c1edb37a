package diagnose

import (
	"maps"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/utils/ptr"

	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

var _ = register(rule[idleCronJob]{
	Code:     "cron-not-starting",
	Rank:     workloadFails + 3,
	Needs:    evidence.Workloads | evidence.Events,
	Reasons:  slices.Collect(maps.Keys(cronSteps)),
	Workload: checkCronNotStarting,
	Words:    wordCronNotStarting,
})

const alreadyActive = "JobAlreadyActive"

// cronSteps are by the reason of the controller's event (cronjob/cronjob_controllerv2.go, syncCronJob).
var cronSteps = map[string]Step{
	alreadyActive:         advice("End the run that hangs, and give its Job an activeDeadlineSeconds."),
	"MissSchedule":        advice("Raise startingDeadlineSeconds, or find what holds the controller up."),
	"UnparseableSchedule": advice("Fix its schedule."),
	"InvalidSchedule":     advice("Fix its schedule."),
	"UnknownTimeZone":     advice("Fix its timeZone."),
}

type idleCronJob struct {
	name  string
	event timeline.Event
	// idle is the time from its last run's start to the event, or 0 if it has had none.
	idle time.Duration
}

func checkCronNotStarting(w Workload) *idleCronJob {
	cronJob, isCronJob := w.Object.(*batchv1.CronJob)
	if !isCronJob || ptr.Deref(cronJob.Spec.Suspend, false) {
		return nil
	}
	for _, e := range slices.Backward(w.Events) {
		if _, isOne := cronSteps[e.Reason]; !isOne {
			continue
		}
		f := &idleCronJob{name: w.Name.Name, event: e}
		if last := cronJob.Status.LastScheduleTime; last != nil {
			f.idle = e.Last.Sub(last.Time)
		}
		// To skip a run while one goes on is what Forbid is for. One that has hung takes far longer than the rest.
		isStillActive := len(cronJob.Status.Active) > 0 || slices.ContainsFunc(w.Pods, isGoing)
		hangs := isStillActive && f.idle >= max(time.Hour, 3*w.LongestJob)
		if hasRunSince := f.idle < 0; hasRunSince || e.Reason == alreadyActive && !hangs {
			return nil
		}
		return f
	}
	return nil
}

func isGoing(p *timeline.Pod) bool { return !p.Done() }

func wordCronNotStarting(f idleCronJob) Finding {
	lead := "CronJob " + f.name + " has started no run"
	if f.idle > 0 {
		lead += " for " + human.Duration(f.idle)
	}
	return Finding{Summary: human.Because(lead, f.event.Message), Next: cronSteps[f.event.Reason]}
}
