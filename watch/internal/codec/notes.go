package codec

import (
	"regexp"

	"podtimeline/watch/evidence"
)

// The notes of a recording that has no `lacks` keys say in these words what is missing.
var notesWithoutLacks = []struct {
	words *regexp.Regexp
	lacks evidence.Set
}{
	{regexp.MustCompile(`^(No right to|Cannot) watch events\b.*probe kills`), evidence.Events},
	{regexp.MustCompile(`^(No right to|Cannot) watch (deployments|\w+sets|(cron)?jobs)\b.* shown`), evidence.Workloads},
	{regexp.MustCompile(`^Stopped while loading`), evidence.AllInput},
}

func lackedByWords(note string) evidence.Set {
	for _, known := range notesWithoutLacks {
		if known.words.MatchString(note) {
			return known.lacks
		}
	}
	return 0
}
