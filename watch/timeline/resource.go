package timeline

import (
	"iter"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"podtimeline/watch/kinds"
)

// maxResources is the most workloads and nodes kept. Past it the one first seen longest ago is dropped.
const maxResources = 5000

// Resource is the life of one object that is not a pod: a workload, a revision, a ConfigMap or a node.
type Resource struct {
	// Kind is as Kubernetes writes it: "Deployment".
	Kind   string
	Name   types.NamespacedName
	Object kinds.Object // as last seen
	// Gone is when it was deleted.
	Created, Gone time.Time
	Versions      List[Version]
	History

	// These are a workload's or a revision's. Its pod template has had the Settings
	// since TemplateSeen, and reads the ConfigMaps.
	Settings     []Setting
	TemplateSeen time.Time
	ConfigMaps   []string
	Replicas     List[Replicas]
	Numbers      List[Numbering]

	// Writes are a ConfigMap's, and States a node's.
	Writes   List[Write]
	States   List[NodeState]
	rebooted time.Time
	hasUID   bool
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
		r := t.resourceOf(corev1.ObjectReference{Kind: ref.Kind, Namespace: o.GetNamespace(), Name: ref.Name, UID: ref.UID})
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

// Resources yields the objects that are not pods, in the order they were first seen.
func (t *Timeline) Resources() iter.Seq[*Resource] {
	return func(yield func(*Resource) bool) {
		for _, key := range t.resourceKeys {
			if !yield(t.resources[key]) {
				return
			}
		}
	}
}

func keyOf(o kinds.Object, name types.NamespacedName) types.UID {
	switch o.(type) {
	case *corev1.Node:
		return nodeKey(name.Name)
	case *corev1.ConfigMap:
		return configKey(name)
	}
	if uid := o.GetUID(); uid != "" && !strings.Contains(string(uid), "/") {
		return uid
	}
	return nameKey(kinds.NameOf(o), name)
}

// nameKey stands for a UID that a file has lost, or has had scrubbed.
func nameKey(kind string, name types.NamespacedName) types.UID {
	return types.UID(kind + "/" + name.String())
}

func (t *Timeline) applyResource(o Observation, seq int) {
	name := types.NamespacedName{Namespace: o.Object.GetNamespace(), Name: o.Object.GetName()}
	key := keyOf(o.Object, name)
	if other := t.resources[key]; other != nil && (other.Kind != kinds.NameOf(o.Object) || other.Name != name) {
		key = nameKey(kinds.NameOf(o.Object), name)
	}
	r, seen := t.resources[key], sighting{at: t.Now, gap: t.Down()}
	if seen.gap != nil {
		seen.blindSince = seen.gap.From
	}
	if r == nil {
		r = &Resource{Kind: kinds.NameOf(o.Object), Name: name, Created: earliest(Known(o.Object.GetCreationTimestamp().Time), t.Now)}
		r.hasUID = o.Object.GetUID() != ""
		t.indexResource(key, r)
		t.deliverEarlyEvents()
	}
	switch object := o.Object.(type) {
	case *corev1.Node:
		t.applyNode(Node{object.Name, object.Status.NodeInfo.KubeletVersion})
		r.observeNode(object, seen)
	case *corev1.ConfigMap:
		r.observeConfig(object, o.Type, seen)
	default:
		r.observeWorkload(object, seen)
	}
	t.objectsVersion++
	r.Object, r.Gone = o.Object, time.Time{}
	r.Versions.push(Version{t.Now, seq})
	if o.Type == Deleted {
		r.Gone = t.Now
	}
}

func (t *Timeline) indexResource(key types.UID, r *Resource) {
	if t.resources == nil {
		t.resources, t.resourceNames = map[types.UID]*Resource{}, map[types.UID]*Resource{}
	}
	t.resources[key], t.resourceKeys = r, append(t.resourceKeys, key)
	t.resourceNames[nameKey(r.Kind, r.Name)] = r
	if len(t.resourceKeys) > maxResources {
		if old := t.resources[t.resourceKeys[0]]; t.resourceNames[nameKey(old.Kind, old.Name)] == old {
			delete(t.resourceNames, nameKey(old.Kind, old.Name))
		}
		delete(t.resources, t.resourceKeys[0])
		t.resourceKeys = t.resourceKeys[1:]
		t.note("The oldest workloads were dropped to bound memory.")
	}
}

// ResourceOf returns the life of an object that has been observed.
func (t *Timeline) ResourceOf(o kinds.Object) *Resource {
	name := types.NamespacedName{Namespace: o.GetNamespace(), Name: o.GetName()}
	if r := t.resources[keyOf(o, name)]; r != nil && r.Object == o {
		return r
	}
	return t.resources[nameKey(kinds.NameOf(o), name)]
}

// resourceOf goes by the name only where a file has left out a UID.
func (t *Timeline) resourceOf(ref corev1.ObjectReference) *Resource {
	if ref.Kind == "Node" {
		return t.resources[nodeKey(ref.Name)]
	}
	if r := t.resources[ref.UID]; r != nil {
		return r
	}
	r := t.resourceNames[nameKey(ref.Kind, types.NamespacedName{Namespace: ref.Namespace, Name: ref.Name})]
	if r != nil && r.hasUID && ref.UID != "" {
		return nil
	}
	return r
}

func (r *Resource) clone() *Resource {
	c := *r
	c.Versions, c.History = r.Versions.clone(), r.History.clone()
	c.Replicas, c.Numbers = r.Replicas.clone(), r.Numbers.clone()
	c.Writes, c.States = r.Writes.clone(), r.States.clone()
	return &c
}
