package explain

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"
)

// cannotConnect is how programs say that something else is not there.
var cannotConnect = []string{
	"connection refused", "econnrefused", "connection reset", "no route to host", "no such host", "unknownhost", "link failure",
	"could not connect", "cannot connect", "can't connect", "unable to connect", "failed to connect", "cannot reach", "unreachable",
}

// markVictims marks the problems whose fatal line says that they cannot reach something, if another in their
// namespace may be that something: it is named, or it is down and says no such thing itself.
func markVictims(problems []Problem) {
	// others has, under a namespace and a name, two of the problems that may be what is not reached. No name stands for any that is down.
	others := map[types.NamespacedName][]*Problem{}
	note := func(p *Problem, name string) {
		key := types.NamespacedName{Namespace: p.Namespace, Name: name}
		if len(others[key]) < 2 && !slices.ContainsFunc(others[key], p.isOfTheSameContainer) {
			others[key] = append(others[key], p)
		}
	}
	var cutOff []*Problem
	for i := range problems {
		p := &problems[i]
		line := strings.ToLower(p.FatalLine)
		if slices.ContainsFunc(cannotConnect, func(phrase string) bool { return strings.Contains(line, phrase) }) {
			cutOff = append(cutOff, p)
			continue
		}
		if _, name, _ := strings.Cut(p.Owner, "/"); name != "" {
			note(p, name)
		}
		if serves := p.Workload == nil || p.Workload.RollsOut(); serves && p.Code.StopsThePod() {
			note(p, "")
		}
	}
	for _, p := range cutOff {
		isAnother := func(other *Problem) bool { return !p.isOfTheSameContainer(other) }
		p.isVictim = slices.ContainsFunc(append(strings.FieldsFunc(p.FatalLine, partsHostNames), ""), func(name string) bool {
			return slices.ContainsFunc(others[types.NamespacedName{Namespace: p.Namespace, Name: name}], isAnother)
		})
	}
}

func (p *Problem) isOfTheSameContainer(other *Problem) bool {
	return p.Owner != "" && p.Owner == other.Owner && p.Container == other.Container
}

func partsHostNames(r rune) bool { return r != '-' && (r < 'a' || r > 'z') && (r < '0' || r > '9') }
