package explain

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"podtimeline/watch/human"
	"podtimeline/watch/kinds"
	"podtimeline/watch/timeline"
)

// endOf returns the Complete or Failed condition, which alone ends a Job.
func endOf(job *batchv1.Job) (_ batchv1.JobCondition, ended bool) {
	return kinds.JobCondition(job, batchv1.JobComplete, batchv1.JobFailed)
}

// IsFailing reports whether it is a Job that has failed, or will once its pods have stopped.
func (w *Workload) IsFailing() bool {
	job, isJob := w.Object.(*batchv1.Job)
	if !isJob {
		return false
	}
	_, fails := kinds.JobCondition(job, batchv1.JobFailed, batchv1.JobFailureTarget)
	return fails
}

func (w *Workload) settleJob(job *batchv1.Job) {
	w.Desired, w.Ready = int(ptr.Deref(job.Spec.Completions, 1)), int(job.Status.Succeeded)
	if isAWorkQueue(job) {
		w.Desired = max(int(*job.Spec.Parallelism), w.Ready)
	}
	w.Outcome = jobOutcome(job)
}

func jobOutcome(job *batchv1.Job) Outcome {
	switch end, ended := endOf(job); {
	case !ended:
		return Progressing
	case end.Type == batchv1.JobComplete:
		return Complete
	}
	return Failed
}

// isAWorkQueue is true of a Job with no completions to count towards: its pods run until one succeeds and all have ended.
func isAWorkQueue(job *batchv1.Job) bool {
	return job.Spec.Completions == nil && ptr.Deref(job.Spec.Parallelism, 1) > 1
}

// settleCronJob takes the figures of its latest run.
func (w *Workload) settleCronJob() {
	w.Outcome = Progressing
	if n := len(w.Jobs); n > 0 {
		w.Desired, w.Ready, w.Outcome = w.Jobs[n-1].Desired, w.Jobs[n-1].Ready, w.Jobs[n-1].Outcome
	}
}

// LatestJob returns a Job itself, a CronJob's latest run, or nil.
func (w *Workload) LatestJob() *Workload {
	switch n := len(w.Jobs); {
	case w.Kind == "Job":
		return w
	case n > 0:
		return w.Jobs[n-1]
	}
	return nil
}

// Began returns when a Job last began, or the zero time while it is suspended.
func (w *Workload) Began() time.Time {
	job, isJob := w.Object.(*batchv1.Job)
	if !isJob || job.Status.StartTime == nil || ptr.Deref(job.Spec.Suspend, false) {
		return time.Time{}
	}
	return job.Status.StartTime.UTC()
}

// IsSuspended reports whether it is a Job that is not to run for now.
func (w *Workload) IsSuspended() bool {
	job, isJob := w.Object.(*batchv1.Job)
	return isJob && w.Outcome == Progressing && ptr.Deref(job.Spec.Suspend, false)
}

// Ended returns when a Job ended, or the zero time.
func (w *Workload) Ended() time.Time {
	if job, isJob := w.Object.(*batchv1.Job); isJob {
		end, _ := endOf(job)
		return end.LastTransitionTime.UTC()
	}
	return time.Time{}
}

// OneAtATime reports whether it is a Job whose pods are attempts at the same work.
func (w *Workload) OneAtATime() bool {
	job, isJob := w.Object.(*batchv1.Job)
	return isJob && w.Desired == 1 && ptr.Deref(job.Spec.Parallelism, 1) <= 1
}

// Attempt returns the number of a Job's latest attempt, and the most that it may make. Under
// OnFailure the controller counts restarts, and else failed pods (job_controller.go). The
// restarts go with the pod, so a Job that ended before the watch can give 0, for unknown.
func (w *Workload) Attempt() (latest, most int) {
	const defaultBackoffLimit = 6
	job := w.Object.(*batchv1.Job)
	most = int(ptr.Deref(cmp.Or(job.Spec.BackoffLimitPerIndex, job.Spec.BackoffLimit), defaultBackoffLimit)) + 1
	if job.Spec.Template.Spec.RestartPolicy != corev1.RestartPolicyOnFailure {
		// The status counts a pod a moment after it ends, and in between it is neither active nor failed.
		counted := job.Status.Failed + job.Status.Succeeded + job.Status.Active
		if pending := job.Status.UncountedTerminatedPods; pending != nil {
			counted += int32(len(pending.Failed) + len(pending.Succeeded))
		}
		return max(int(counted), len(w.Pods)), most
	}
	for _, p := range w.Pods {
		latest++
		for _, c := range p.Containers {
			latest += c.Restarts
		}
	}
	return latest, most
}

// progress returns "attempt 2 of 3" or, for a Job with much to do, how far it has come.
func (w *Workload) progress() string {
	latest, most := w.Attempt()
	hasNotFailed := func(p *timeline.Pod) bool { return p.Object.Status.Phase != corev1.PodFailed }
	seen := len(slices.DeleteFunc(slices.Clone(w.Pods), hasNotFailed))
	switch failed := max(seen, int(w.Object.(*batchv1.Job).Status.Failed)); {
	case isAWorkQueue(w.Object.(*batchv1.Job)):
		return fmt.Sprintf("%s done and %d failed", human.Plural(w.Ready, "pod"), failed)
	case !w.OneAtATime():
		return fmt.Sprintf("%d of %d done and %s", w.Ready, w.Desired, human.Plural(failed, "failed pod"))
	case latest == 0:
		return ""
	case latest > most: // a podFailurePolicy can leave failures uncounted
		return fmt.Sprintf("attempt %d", latest)
	}
	return fmt.Sprintf("attempt %d of %d", latest, most)
}

func (w *Workload) jobStanding() string {
	job := w.Object.(*batchv1.Job)
	says := func(state, link string) string {
		if progress := w.progress(); progress != "" && w.OneAtATime() {
			state += link + progress
		} else if progress != "" {
			state += ", with " + progress
		}
		return "Job " + w.Name.Name + " " + state + "."
	}
	latest, most := w.Attempt()
	isGoing := func(p *timeline.Pod) bool { return !p.Done() }
	switch end, ended := endOf(job); {
	case end.Reason == batchv1.JobReasonDeadlineExceeded && job.Spec.ActiveDeadlineSeconds != nil:
		return says("failed at its deadline of "+human.Duration(time.Duration(*job.Spec.ActiveDeadlineSeconds)*time.Second), ", on ")
	case w.Outcome == Failed:
		return says("failed ("+end.Reason+")", " on ")
	case w.IsFailing():
		target, _ := kinds.JobCondition(job, batchv1.JobFailureTarget)
		return says("will fail ("+target.Reason+") once its pods have stopped", ", on ")
	case ended:
		return says("completed in "+human.Duration(w.Ended().Sub(w.Created)), ", on ")
	case ptr.Deref(job.Spec.Suspend, false):
		return says("is suspended", " after ")
	case job.Status.Active == 0 && job.Status.Failed > 0 && latest < most && !slices.ContainsFunc(w.Pods, isGoing):
		return says("waits to try again", " after ")
	}
	return says("is under way", ", on ")
}

// Schedule returns a CronJob's schedule in words, or nothing for another kind.
func (w *Workload) Schedule() string {
	cronJob, isCronJob := w.Object.(*batchv1.CronJob)
	if !isCronJob {
		return ""
	}
	words := fmt.Sprintf("Schedule %q", cronJob.Spec.Schedule)
	if zone := cronJob.Spec.TimeZone; zone != nil {
		words += " in " + *zone
	}
	if ptr.Deref(cronJob.Spec.Suspend, false) {
		words += ", suspended"
	}
	return words + "."
}

func (w *Workload) cronJobStanding() string {
	count := func(outcome Outcome) int {
		return len(slices.DeleteFunc(slices.Clone(w.Jobs), func(job *Workload) bool { return job.Outcome != outcome }))
	}
	if len(w.Jobs) == 0 {
		return w.Schedule() + " No run is known."
	}
	words := fmt.Sprintf("%s Of %s known, %d succeeded and %d failed", w.Schedule(), human.Plural(len(w.Jobs), "run"),
		count(Complete), count(Failed))
	if going := count(Progressing); going > 0 {
		words += fmt.Sprintf(", with %d under way", going)
	}
	return words + "."
}

// jobsThatCount are a Job itself, or a CronJob's latest run to end and those since.
func (w *Workload) jobsThatCount() []*Workload {
	if w.Kind == "Job" {
		return []*Workload{w}
	}
	for i, job := range slices.Backward(w.Jobs) {
		if job.Outcome != Progressing {
			return w.Jobs[i:]
		}
	}
	return w.Jobs
}

// Ignores reports whether a Job's podFailurePolicy leaves a pod's failure uncounted (job/pod_failure_policy.go).
func (w *Workload) Ignores(p *timeline.Pod) bool {
	job, isJob := w.Object.(*batchv1.Job)
	if !isJob || job.Spec.PodFailurePolicy == nil {
		return false
	}
	for _, rule := range job.Spec.PodFailurePolicy.Rules {
		hasIt := func(pattern batchv1.PodFailurePolicyOnPodConditionsPattern) bool {
			return p.Condition(pattern.Type).Status == cmp.Or(pattern.Status, corev1.ConditionTrue)
		}
		exitsSo := func(c *timeline.Container) bool { return exitMatches(rule.OnExitCodes, c) }
		if slices.ContainsFunc(rule.OnPodConditions, hasIt) || slices.ContainsFunc(p.Containers, exitsSo) {
			return rule.Action == batchv1.PodFailurePolicyActionIgnore
		}
	}
	return false
}

func exitMatches(codes *batchv1.PodFailurePolicyOnExitCodesRequirement, c *timeline.Container) bool {
	r := c.LastEnded()
	if codes == nil || r == nil || r.ExitCode == 0 || ptr.Deref(codes.ContainerName, c.Name) != c.Name {
		return false
	}
	return slices.Contains(codes.Values, r.ExitCode) == (codes.Operator == batchv1.PodFailurePolicyOnExitCodesOpIn)
}
