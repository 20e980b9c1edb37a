package kinds

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

// DeploymentCondition returns a Deployment's condition of a type, or an empty one.
func DeploymentCondition(d *appsv1.Deployment, kind appsv1.DeploymentConditionType) appsv1.DeploymentCondition {
	for _, c := range d.Status.Conditions {
		if c.Type == kind {
			return c
		}
	}
	return appsv1.DeploymentCondition{}
}

// IsPastDeadline reports whether a Deployment's present rollout has exceeded its progressDeadlineSeconds.
func IsPastDeadline(d *appsv1.Deployment) bool {
	isObserved := d.Status.ObservedGeneration >= d.Generation
	return isObserved && DeploymentCondition(d, appsv1.DeploymentProgressing).Reason == "ProgressDeadlineExceeded"
}

// HasRolledOut reports whether a Deployment's present rollout did finish, whatever has become of its pods since.
func HasRolledOut(d *appsv1.Deployment) bool {
	isObserved := d.Status.ObservedGeneration >= d.Generation
	return isObserved && !d.Spec.Paused && DeploymentCondition(d, appsv1.DeploymentProgressing).Reason == "NewReplicaSetAvailable"
}

// JobCondition returns the first of a Job's conditions that is true and of one of some types.
func JobCondition(job *batchv1.Job, types ...batchv1.JobConditionType) (_ batchv1.JobCondition, found bool) {
	for _, c := range job.Status.Conditions {
		if slices.Contains(types, c.Type) && c.Status == corev1.ConditionTrue {
			return c, true
		}
	}
	return batchv1.JobCondition{}, false
}
