package timeline

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// The troubles of a node that are not named after one of its conditions, as DiskPressure is.
const (
	NodeNotReady = "NotReady"
	NodeCordoned = "Cordoned"
)

// NodeState is how a node stood from a moment on.
type NodeState struct {
	At time.Time
	// Troubles are the worst first, and none if it was well.
	Troubles []string
	// Message is the node's own about the worst.
	Message string
}

// NodeOf returns the node that a pod is on, if that was observed.
func (t *Timeline) NodeOf(p *Pod) *Resource { return t.resources[nodeKey(p.Object.Spec.NodeName)] }

// nodeKey stands for a node's UID, since pods and the kubelet's events know a node only by name.
func nodeKey(name string) types.UID { return types.UID("node/" + name) }

// observeNode takes a new state of a node, before it becomes r.Object.
func (r *Resource) observeNode(node *corev1.Node, seen sighting) {
	state := stateOf(node)
	last := r.States.Last()
	if last != nil && (!seen.late() || state.At.Before(last.At)) {
		state.At = time.Time{}
	}
	if state.At = earliest(state.At, seen.at); last == nil || !slices.Equal(last.Troubles, state.Troubles) {
		r.States.push(state)
	}
	old, _ := r.Object.(*corev1.Node)
	if old != nil && old.Status.NodeInfo.BootID != node.Status.NodeInfo.BootID && old.Status.NodeInfo.BootID != "" {
		r.rebooted = seen.at
	}
}

// stateOf dates a state by the latest change among the node's conditions. Nothing dates a cordon.
func stateOf(node *corev1.Node) (state NodeState) {
	healthy := []corev1.NodeCondition{
		{Type: corev1.NodeReady, Status: corev1.ConditionTrue},
		{Type: corev1.NodeMemoryPressure}, {Type: corev1.NodeDiskPressure}, {Type: corev1.NodePIDPressure}, {Type: corev1.NodeNetworkUnavailable},
	}
	for _, want := range healthy {
		i := slices.IndexFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool { return c.Type == want.Type })
		if i < 0 {
			continue
		}
		c := node.Status.Conditions[i]
		state.At = latest(state.At, Known(c.LastTransitionTime.Time))
		if (c.Status == corev1.ConditionTrue) == (want.Status == corev1.ConditionTrue) {
			continue
		}
		if len(state.Troubles) == 0 {
			state.Message = c.Message
		}
		state.Troubles = append(state.Troubles, troubleOf(c.Type))
	}
	if node.Spec.Unschedulable {
		if len(state.Troubles) == 0 {
			state.At = time.Time{}
		}
		state.Troubles = append(state.Troubles, NodeCordoned)
	}
	return state
}

func troubleOf(condition corev1.NodeConditionType) string {
	if condition == corev1.NodeReady {
		return NodeNotReady
	}
	return string(condition)
}

// Rebooted returns when a node's latest reboot was noticed, by its boot ID or the kubelet's event.
func (r *Resource) Rebooted() time.Time {
	at := r.rebooted
	for _, e := range r.Events {
		if e.Reason == "Rebooted" {
			at = latest(at, e.Last)
		}
	}
	return at
}
