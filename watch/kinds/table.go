package kinds

import (
	"cmp"
	"regexp"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

const randomSuffix = `[bcdfghjklmnpqrstvwxz2456789]{5}$` // apiserver's storage/names

// The kinds. A recording holds every one whole, so add one only once codec's redactObject knows where its secrets can sit.
var (
	Pod   = define[corev1.PodList, corev1.Pod](Kind{Resource: "pods", Short: "po"}, nil)
	Event = define[corev1.EventList, corev1.Event](Kind{Resource: "events"}, nil)
	Claim = define[corev1.PersistentVolumeClaimList, corev1.PersistentVolumeClaim](Kind{Resource: "persistentvolumeclaims", Short: "pvc"}, nil)
	Node  = define[corev1.NodeList, corev1.Node](Kind{Resource: "nodes", Short: "no", trim: trimNode}, nil)
	// A ConfigMap's managedFields are all that dates its last write.
	ConfigMap = define[corev1.ConfigMapList, corev1.ConfigMap](Kind{Resource: "configmaps", Short: "cm", KeepsManagedFields: true}, nil)

	ControllerRevision = define[appsv1.ControllerRevisionList](
		Kind{Group: "apps", Resource: "controllerrevisions"},
		func(o *appsv1.ControllerRevision) podSet { return podSet{template: templateIn(o)} },
	)
	ReplicaSet = define[appsv1.ReplicaSetList](
		Kind{Group: "apps", Resource: "replicasets", Short: "rs", IsWorkload: true, podSuffix: regexp.MustCompile(`^` + randomSuffix)},
		func(o *appsv1.ReplicaSet) podSet {
			return podSet{&o.Spec.Template, o.Spec.Selector, &replicas{ptr.Deref(o.Spec.Replicas, 1), o.Status.ReadyReplicas}}
		},
	)
	Deployment = define[appsv1.DeploymentList](
		Kind{Group: "apps", Resource: "deployments", Short: "deploy", IsWorkload: true, Children: ReplicaSet},
		func(o *appsv1.Deployment) podSet {
			return podSet{&o.Spec.Template, o.Spec.Selector, &replicas{ptr.Deref(o.Spec.Replicas, 1), o.Status.ReadyReplicas}}
		},
	)
	StatefulSet = define[appsv1.StatefulSetList](
		Kind{
			Group: "apps", Resource: "statefulsets", Short: "sts", IsWorkload: true, Children: ControllerRevision,
			podSuffix: regexp.MustCompile(`^\d+$`),
		},
		func(o *appsv1.StatefulSet) podSet {
			return podSet{&o.Spec.Template, o.Spec.Selector, &replicas{ptr.Deref(o.Spec.Replicas, 1), o.Status.ReadyReplicas}}
		},
	)
	DaemonSet = define[appsv1.DaemonSetList](
		Kind{
			Group: "apps", Resource: "daemonsets", Short: "ds", IsWorkload: true, Children: ControllerRevision,
			podSuffix: regexp.MustCompile(`^` + randomSuffix),
		},
		func(o *appsv1.DaemonSet) podSet {
			return podSet{&o.Spec.Template, o.Spec.Selector, &replicas{o.Status.DesiredNumberScheduled, o.Status.NumberReady}}
		},
	)
	Job = define[batchv1.JobList](
		Kind{Group: "batch", Resource: "jobs", IsWorkload: true, podSuffix: regexp.MustCompile(`^(\d+-)?` + randomSuffix)},
		func(o *batchv1.Job) podSet {
			untilTheServerWritesOne := &metav1.LabelSelector{MatchLabels: o.Spec.Template.Labels}
			return podSet{template: &o.Spec.Template, selector: cmp.Or(o.Spec.Selector, untilTheServerWritesOne)}
		},
	)
	CronJob = define[batchv1.CronJobList](
		Kind{Group: "batch", Resource: "cronjobs", Short: "cj", IsWorkload: true, Children: Job},
		func(o *batchv1.CronJob) podSet {
			ofAnyJob := []metav1.LabelSelectorRequirement{{Key: "job-name", Operator: metav1.LabelSelectorOpExists}}
			return podSet{template: &o.Spec.JobTemplate.Spec.Template, selector: &metav1.LabelSelector{MatchExpressions: ofAnyJob}}
		},
	)
)

// All lists every kind.
var All = []*Kind{Pod, Event, Node, ConfigMap, Claim, Deployment, ReplicaSet, StatefulSet, DaemonSet, ControllerRevision, Job, CronJob}

func trimNode(o Object) { o.(*corev1.Node).Status.Images = nil }
