package timeline

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"
)

// Departed is an object of which only events were seen, as of a pod that had gone before the watch began.
type Departed struct {
	Name types.NamespacedName
	History
}

// Departed returns the pods that only events tell of, in the order those came.
func (t *Timeline) Departed() []*Departed { return t.KnownByEvents("Pod") }

// KnownByEvents returns the objects of a kind that only events tell of, in the order those came.
func (t *Timeline) KnownByEvents(kind string) (objects []*Departed) {
	byKey := map[types.UID]*Departed{}
	for _, e := range t.early {
		ref := e.InvolvedObject
		if ref.Kind != kind {
			continue
		}
		name := types.NamespacedName{Namespace: ref.Namespace, Name: ref.Name}
		key := ref.UID
		if key == "" {
			key = nameKey(kind, name)
		}
		if byKey[key] == nil {
			byKey[key] = &Departed{Name: name}
			objects = append(objects, byKey[key])
		}
		byKey[key].add(e, t.Now)
	}
	return objects
}

// KindsKnownByEvents returns the kinds that KnownByEvents has objects of.
func (t *Timeline) KindsKnownByEvents() (kinds []string) {
	for _, e := range t.early {
		if kind := e.InvolvedObject.Kind; !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}
