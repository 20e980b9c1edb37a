package diagnose_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtimeline/watch/diagnose"
	. "podtimeline/watch/timeline/timelinetest"
)

func TestUnschedulable(t *testing.T) {
	finds(t, "unschedulable", "The autoscaler has a node on its way", file(t, "evidence/autoscaler.json")...)
	finds(t, "unschedulable", "2 node(s) were unschedulable", file(t, "evidence/sched-keyless-taint.json")...)
	finds(t, "unschedulable", "unwell (disk-pressure)", file(t, "evidence/sched-sick-node.json")...)
	finds(t, "unschedulable", "2 Insufficient memory", file(t, "evidence/sched-zonal-volume.json")...)

	cpu := func(name, quantity string) corev1.Container {
		return corev1.Container{Name: name,
			Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{"cpu": resource.MustParse(quantity)}}}
	}
	finds(t, "unschedulable", "5 cpu, set by 2 containers together, most by b", seenWith(1, creating, unplaced, func(pod *corev1.Pod) {
		pod.Spec.InitContainers, pod.Spec.Containers = []corev1.Container{cpu("i", "4")}, []corev1.Container{cpu("a", "2"), cpu("b", "3")}
	}), Event(1, 1, "FailedScheduling", "0/1 nodes are available: 1 Insufficient cpu."))
}

// The messages are the scheduler's own, and its filters run in a fixed order.
func TestTheSchedulersLastObstacleIsTheDetail(t *testing.T) {
	const controlPlane = "1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane: }, "
	for reasons, want := range map[string]string{
		controlPlane + "2 Insufficient cpu":                                                  "cpu",
		"1 Insufficient cpu, 3 Insufficient memory":                                          "memory",
		"2 Insufficient nvidia.com/gpu, 3 node(s) didn't match Pod's node affinity/selector": "resource",
		controlPlane + "2 node(s) didn't match Pod's node affinity/selector":                 "node-affinity",
		controlPlane + "1 node(s) were unschedulable":                                        "cordoned",
		"1 node(s) were unschedulable, 3 node(s) had untolerated taint {gpu: true}":          "taint",
		"1 Insufficient cpu, 2 node(s) didn't match pod anti-affinity rules":                 "pod-affinity",
		"2 node(s) didn't match pod topology spread constraints":                             "topology",
		"1 node(s) didn't have free ports for the requested pod ports":                       "port",
		"1 Insufficient cpu, 2 node(s) had volume node affinity conflict":                    "volume",
		"pod has unbound immediate PersistentVolumeClaims":                                   "volume",
		"3 node(s) were refused by a plugin of our own":                                      "",
	} {
		pod := Pod(status{})
		pod.Spec.NodeName = ""
		message := "0/4 nodes are available: " + reasons + ". preemption: 0/4 nodes are available: 4 No preemption victims found."
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodScheduled, Status: "False", Message: message}}
		if f := worstOf(Fold(Seen(1, pod))); f.Code != "unschedulable" || f.Detail != want {
			t.Errorf("%s: got %s %q", reasons, f.Code, f.Detail)
		}
	}
}

func TestNodesAreHiddenOnlyWhereLabelsRuleOutTheRest(t *testing.T) {
	const some = "0/9 nodes are available: 1 node(s) were unschedulable, 3 node(s) had untolerated taint(s), " +
		"5 node(s) didn't match Pod's node affinity/selector"
	for message, want := range map[string]int{some: 4, some + ", 500 Insufficient cpu": 0, "": 0} {
		if got := diagnose.HiddenNodes(message); got != want {
			t.Errorf("%q: got %d", message, got)
		}
	}
}
