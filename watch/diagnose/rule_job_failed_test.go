package diagnose_test

import (
	"testing"
)

func TestJobFailed(t *testing.T) {
	finds(t, "job-failed", "evicted: The node was low on resource: ephemeral-storage", file(t, "evidence/job-pod-disrupted.json")...)
	finds(t, "job-failed", "will fail (PodFailurePolicy) once its pods have stopped", file(t, "evidence/job-failure-target.json")...)
	finds(t, "job-failed", "Job etl failed (PodFailurePolicy)", file(t, "evidence/events-job-failed.txt")...)
	findsNothing(t, file(t, "evidence/job-counts.json")...)
}
