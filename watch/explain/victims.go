package explain

import (
	"slices"
	"strings"
)

// cannotConnect is how programs say that something else is not there.
var cannotConnect = []string{
	"connection refused", "econnrefused", "connection reset", "no route to host", "no such host", "unknownhost", "link failure",
	"could not connect", "cannot connect", "can't connect", "unable to connect", "failed to connect", "cannot reach", "unreachable",
}

// markVictims marks the problems whose fatal line says that they cannot reach something, if another in their
// namespace may be that something: it is named, or it is down and says no such thing itself.
func markVictims(problems []Problem) {
	isCutOff := func(p Problem) bool {
		line := strings.ToLower(p.FatalLine)
		return slices.ContainsFunc(cannotConnect, func(phrase string) bool { return strings.Contains(line, phrase) })
	}
	for i, victim := range problems {
		problems[i].isVictim = isCutOff(victim) && slices.ContainsFunc(problems, func(other Problem) bool {
			_, name, _ := strings.Cut(other.Owner, "/")
			isNamed := name != "" && slices.Contains(strings.FieldsFunc(victim.FatalLine, partsHostNames), name)
			isTheSame := other.Owner != "" && other.Owner == victim.Owner && other.Container == victim.Container
			isAnother := other.Namespace == victim.Namespace && !isTheSame
			return isAnother && !isCutOff(other) && (isNamed || other.Code.StopsThePod())
		})
	}
}

func partsHostNames(r rune) bool { return r != '-' && (r < 'a' || r > 'z') && (r < '0' || r > '9') }
