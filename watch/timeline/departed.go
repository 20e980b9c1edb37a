package timeline

import (
	"regexp"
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

const randomSuffix = `[bcdfghjklmnpqrstvwxz2456789]{5}$` // apiserver's storage/names

// podSuffixes are what each kind of controller puts after its own name and a hyphen.
var podSuffixes = map[string]*regexp.Regexp{
	"ReplicaSet":  regexp.MustCompile(`^` + randomSuffix),
	"DaemonSet":   regexp.MustCompile(`^` + randomSuffix),
	"Job":         regexp.MustCompile(`^(\d+-)?` + randomSuffix),
	"StatefulSet": regexp.MustCompile(`^\d+$`),
}

// NamedAfter reports whether a controller gives its pods names like this one. An
// event has no owner, so that is all there is to place a pod that has gone.
func NamedAfter(pod, kind, controller string) bool {
	const longestStem = 58
	stem := (controller + "-")[:min(len(controller)+1, longestStem)]
	if len(pod) <= len(stem) || pod[:len(stem)] != stem {
		return false
	}
	return podSuffixes[kind] != nil && podSuffixes[kind].MatchString(pod[len(stem):])
}
