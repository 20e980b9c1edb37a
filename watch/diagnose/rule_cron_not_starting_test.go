package diagnose_test

import (
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestCronNotStarting(t *testing.T) {
	finds(t, "cron-not-starting", "has started no run for 14h", file(t, "evidence/cron-not-starting.json")...)

	cronJob := &batchv1.CronJob{ObjectMeta: Meta("nightly", 0, nil)}
	cronJob.Spec.JobTemplate.Spec.Template = Template("A", "1")
	cronJob.Status = batchv1.CronJobStatus{LastScheduleTime: new(Stamp(600)), Active: []corev1.ObjectReference{{Name: "nightly-1"}}}
	after := func(at int, reason string) stream {
		return stream{manyPods, SeenObject(0, cronJob), about(cronJob, Event(at, 1, reason, "Not starting"))}
	}
	finds(t, "cron-not-starting", "startingDeadlineSeconds", after(900, "MissSchedule")...)
	findsNothing(t, after(300, "MissSchedule")...)
	findsNothing(t, after(900, "JobAlreadyActive")...)
}
