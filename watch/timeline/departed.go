package timeline

import (
	"regexp"

	"k8s.io/apimachinery/pkg/types"
)

// Departed is a pod of which only events were seen, as of one that had gone before the watch began.
type Departed struct {
	Name types.NamespacedName
	History
}

// Departed returns the pods that only events tell of, in the order those came.
func (t *Timeline) Departed() (pods []*Departed) {
	byUID := map[types.UID]*Departed{}
	for _, e := range t.early {
		ref := e.InvolvedObject
		if ref.Kind != "Pod" {
			continue
		}
		if byUID[ref.UID] == nil {
			byUID[ref.UID] = &Departed{Name: types.NamespacedName{Namespace: ref.Namespace, Name: ref.Name}}
			pods = append(pods, byUID[ref.UID])
		}
		byUID[ref.UID].add(e, t.Now)
	}
	return pods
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
