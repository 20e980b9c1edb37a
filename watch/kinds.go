package watch

import (
	"reflect"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"podtimeline/watch/internal/feed"
)

// watched is a kind of object that a Stream can have feeds for.
type watched struct {
	feed.Kind
	// most bounds its feeds, since each is a watch that the server must serve.
	most int
	// without says what is missing while an optional kind cannot be watched. It is
	// empty for the required kind, whose loss is a gap.
	without string
	// quiet keeps that off the first screen.
	quiet bool
	// children is the kind that its controller makes, unless that is Pod.
	children *watched
}

const (
	podsResource = "pods"
	// bySubject indexes events by the object that they are about, and byController objects by their controller's UID.
	bySubject    = "subject"
	byController = "controller"

	withoutRevisions = "revisions and what changed cannot be shown"
	withoutOutcome   = "attempts and outcomes cannot be shown"
	withoutNodes     = "a node's troubles show only through its pods"
)

// Events carry their own times, so a break in their feed loses nothing that it does not bring later.
var (
	pods = &watched{Kind: kindOf[corev1.Pod, corev1.PodList]("", podsResource).Indexed(byController, controllerOf), most: 1}
	// unlabelledPods are those of a workload that matches a selector which they do not.
	unlabelledPods = &watched{Kind: pods.Kind, most: 32, without: "some workloads are judged by their status alone"}
	eventKind      = kindOf[corev1.Event, corev1.EventList]("", "events").Indexed(bySubject, subjectOfEvent)
	events         = &watched{Kind: eventKind, most: 32, without: "probe kills and mount failures cannot be told"}
	nodeEvents     = &watched{Kind: eventKind, most: 1, without: "a node's earlier reboots cannot be told", quiet: true}

	nodes = &watched{
		Kind: kindOf[corev1.Node, corev1.NodeList]("", "nodes").Trimmed(trimNode),
		most: maxNodes, without: withoutNodes, quiet: true,
	}
	claims = &watched{
		Kind: kindOf[corev1.PersistentVolumeClaim, corev1.PersistentVolumeClaimList]("", "persistentvolumeclaims"),
		most: 12, without: "the claim that is unbound may not be named",
	}
	// A ConfigMap's managedFields are all that dates its last write.
	configMaps = &watched{
		Kind: kindOf[corev1.ConfigMap, corev1.ConfigMapList]("", "configmaps").Trimmed(func(feed.Object) {}),
		most: 20, without: "changes to them cannot be shown",
	}

	revisions    = controller[appsv1.ControllerRevision, appsv1.ControllerRevisionList]("apps", "controllerrevisions", withoutRevisions, nil)
	replicaSets  = controller[appsv1.ReplicaSet, appsv1.ReplicaSetList]("apps", "replicasets", withoutRevisions, nil)
	deployments  = controller[appsv1.Deployment, appsv1.DeploymentList]("apps", "deployments", withoutRevisions, replicaSets)
	statefulSets = controller[appsv1.StatefulSet, appsv1.StatefulSetList]("apps", "statefulsets", withoutRevisions, revisions)
	daemonSets   = controller[appsv1.DaemonSet, appsv1.DaemonSetList]("apps", "daemonsets", withoutRevisions, revisions)
	jobs         = controller[batchv1.Job, batchv1.JobList]("batch", "jobs", withoutOutcome, nil)
	cronJobs     = controller[batchv1.CronJob, batchv1.CronJobList]("batch", "cronjobs", "the schedule cannot be shown", jobs)
)

// controllers are the kinds that can be attached to, and that an owner reference is followed to.
var controllers = []*watched{deployments, statefulSets, daemonSets, replicaSets, jobs, cronJobs}

func (k *watched) required() bool { return k.without == "" }

func (k *watched) isController() bool { return slices.Contains(controllers, k) }

func kindOf[T, L any](group, resource string) feed.Kind {
	return feed.Kind{
		Name: reflect.TypeFor[T]().Name(), Group: group, Resource: resource,
		NewObject: func() feed.Object { return any(new(T)).(feed.Object) },
		NewList:   func() runtime.Object { return any(new(L)).(runtime.Object) },
	}
}

func controller[T, L any](group, resource, without string, children *watched) *watched {
	return &watched{Kind: kindOf[T, L](group, resource).Indexed(byController, controllerOf), most: 12, without: without, children: children}
}

func controllerOf(o feed.Object) string {
	if ref := metav1.GetControllerOfNoCopy(o); ref != nil {
		return string(ref.UID)
	}
	return ""
}

// subjectOf knows a node by name, as the kubelet's events do.
func subjectOf(o feed.Object) string {
	if _, isNode := o.(*corev1.Node); isNode {
		return "node/" + o.GetName()
	}
	return string(o.GetUID())
}

func subjectOfEvent(o feed.Object) string {
	if about := o.(*corev1.Event).InvolvedObject; about.Kind == "Node" {
		return "node/" + about.Name
	}
	return string(o.(*corev1.Event).InvolvedObject.UID)
}

func trimNode(o feed.Object) {
	node := o.(*corev1.Node)
	node.ManagedFields, node.Status.Images = nil, nil
}
