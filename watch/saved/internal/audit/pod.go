package audit

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"podtimeline/watch/saved/internal/infer"
	"podtimeline/watch/timeline"
)

// knowledge is how much of a pod the log has given.
type knowledge int

const (
	onlyStatus knowledge = iota // it was created before the log begins
	asAsked                     // its spec is from the request, without the server's defaults
	whole
)

// pod is the latest state of one. The object is replaced, never changed, since observations share it.
type pod struct {
	*corev1.Pod
	knowledge knowledge
	// serverUID is empty until an entry gives it. If the first did not, the object's UID is a stand-in.
	serverUID types.UID
}

func (p *pod) mayBe(uid types.UID) bool { return uid == "" || p.serverUID == "" || uid == p.serverUID }

func (p *pod) name() types.NamespacedName {
	return types.NamespacedName{Namespace: p.Namespace, Name: p.Name}
}

// edit returns a shallow copy that is now the pod's state.
func (p *pod) edit() *corev1.Pod {
	p.Pod = new(*p.Pod)
	return p.Pod
}

// podNamed returns the pod that an entry is about, which is a new one if its UID is.
func (l *Log) podNamed(e *Entry, name string, uid types.UID) *pod {
	key := types.NamespacedName{Namespace: e.ObjectRef.Namespace, Name: name}
	if p := l.pods[key]; p != nil && p.mayBe(uid) {
		p.serverUID = cmp.Or(p.serverUID, uid)
		return p
	}
	p := &pod{Pod: &corev1.Pod{}, serverUID: uid}
	if asked := l.askedFor(key); asked != nil {
		p.Pod, p.knowledge = new(*asked), asAsked
	}
	p.Namespace, p.Name, p.UID = key.Namespace, name, cmp.Or(uid, types.UID("unknown-"+e.AuditID))
	l.pods[key] = p
	return p
}

func (l *Log) askedFor(name types.NamespacedName) *corev1.Pod {
	const randomPart = 5
	if asked := l.asked[name]; asked != nil {
		delete(l.asked, name)
		return asked
	}
	name.Name = name.Name[:max(len(name.Name)-randomPart, 0)]
	return l.asked[name]
}

func (p *pod) observation(change timeline.Type) timeline.Observation {
	o := timeline.Observation{Type: change, Pod: p.Pod}
	if p.knowledge == whole {
		return o
	}
	o.Pod, o.Rebuilt.From = new(*p.Pod), timeline.FromAudit
	// A patch has only the fields of a condition that changed.
	isPartial := func(c corev1.PodCondition) bool { return c.Status == "" }
	o.Pod.Status.Conditions = slices.DeleteFunc(slices.Clone(p.Status.Conditions), isPartial)
	if p.knowledge == onlyStatus {
		infer.FromStatus(o.Pod)
		// Unlike a saved state, a log catches a container in the moment before its first restart.
		if o.Pod.Status.Phase == corev1.PodRunning {
			o.Pod.Spec.RestartPolicy = ""
		}
	}
	return o
}

// nodeIn returns the node whose kubelet made a request, if its user says.
func nodeIn(e *Entry) string {
	if node, isANode := strings.CutPrefix(e.User.Username, "system:node:"); isANode {
		return node
	}
	return ""
}

func uidIn(body []byte) types.UID {
	var object struct{ Metadata struct{ UID types.UID } }
	_ = json.Unmarshal(body, &object) // a JSON patch has none
	return object.Metadata.UID
}

func setCondition(pod *corev1.Pod, c corev1.PodCondition, at metav1.Time) {
	c.Status, c.LastTransitionTime = corev1.ConditionTrue, at.Rfc3339Copy()
	others := slices.DeleteFunc(slices.Clone(pod.Status.Conditions), func(old corev1.PodCondition) bool { return old.Type == c.Type })
	pod.Status.Conditions = slices.Concat(others, []corev1.PodCondition{c})
}
