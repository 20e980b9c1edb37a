package timeline

import (
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
)

// Object is a Kubernetes object of a built-in Go type, such as *appsv1.Deployment.
type Object interface {
	runtime.Object
	metav1.Object
}

// maxResources is the most workloads and nodes kept. Past it the one first seen longest ago is dropped.
const maxResources = 5000

// Resource is the life of one object that is not a pod: a workload, a node, or any other.
type Resource struct {
	// Kind is as Kubernetes writes it: "Deployment".
	Kind   string
	Name   types.NamespacedName
	Object Object // as last seen
	// Gone is when it was deleted.
	Gone     time.Time
	Versions List[Version]
	History
}

// Owner is a controller as its dependent names it.
type Owner struct {
	Kind, Name string
	// Resource is nil unless the owner itself was observed.
	Resource *Resource
}

// Owners returns an object's controller, then that one's, for as far as they were observed.
func (t *Timeline) Owners(o metav1.Object) (owners []Owner) {
	for ref := metav1.GetControllerOfNoCopy(o); ref != nil; {
		r := t.resources[ref.UID]
		if inACircle := slices.ContainsFunc(owners, func(seen Owner) bool { return seen.Resource == r }); inACircle {
			break
		}
		if owners = append(owners, Owner{ref.Kind, ref.Name, r}); r == nil {
			break
		}
		ref = metav1.GetControllerOfNoCopy(r.Object)
	}
	return owners
}

// NodeOf returns the node that a pod is on, if that was observed.
func (t *Timeline) NodeOf(p *Pod) *Resource { return t.resources[nodeKey(p.Object.Spec.NodeName)] }

// nodeKey stands for a node's UID, since pods and the kubelet's events know a node only by name.
func nodeKey(name string) types.UID { return types.UID("node/" + name) }

func (t *Timeline) applyResource(o Observation, seq int) {
	kind, key := reflect.TypeOf(o.Object).Elem().Name(), o.Object.GetUID()
	name := types.NamespacedName{Namespace: o.Object.GetNamespace(), Name: o.Object.GetName()}
	if node, ok := o.Object.(*corev1.Node); ok {
		key = nodeKey(node.Name)
		t.applyNode(Node{node.Name, node.Status.NodeInfo.KubeletVersion})
	}
	if key == "" { // a file trimmed by hand
		key = types.UID(kind + "/" + name.String())
	}
	r := t.resources[key]
	if r == nil {
		r = &Resource{Kind: kind, Name: name}
		t.indexResource(key, r)
		t.deliverEarlyEvents()
	}
	r.Object, r.Gone = o.Object, time.Time{}
	r.Versions.push(Version{t.Now, seq})
	if o.Type == Deleted {
		r.Gone = t.Now
	}
}

func (t *Timeline) indexResource(key types.UID, r *Resource) {
	if t.resources == nil {
		t.resources = map[types.UID]*Resource{}
	}
	t.resources[key], t.resourceKeys = r, append(t.resourceKeys, key)
	if len(t.resourceKeys) > maxResources {
		delete(t.resources, t.resourceKeys[0])
		t.resourceKeys = t.resourceKeys[1:]
		t.note("The oldest workloads were dropped to bound memory.")
	}
}

func (t *Timeline) resourceOf(ref corev1.ObjectReference) *Resource {
	if ref.Kind == "Node" {
		return t.resources[nodeKey(ref.Name)]
	}
	return t.resources[ref.UID]
}

func (r *Resource) clone() *Resource {
	c := *r
	c.Versions, c.History = r.Versions.clone(), r.History.clone()
	return &c
}
