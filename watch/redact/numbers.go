package redact

import (
	"cmp"
	"strconv"
	"strings"

	"podtimeline/watch/timeline"
)

// numbers gives each distinct value a number, so that a change shows and nothing of the value does.
type numbers struct {
	last int
	// inSpecs are kept, since revisions are compared by them. printed are forgotten when there are mostPrinted.
	inSpecs, printed map[string]int
}

const mostPrinted = 4096

// maskOf returns "[masked:3]".
func (n *numbers) maskOf(value string, isInASpec bool) string {
	if n.inSpecs == nil {
		n.inSpecs, n.printed = map[string]int{}, map[string]int{}
	}
	if len(n.printed) >= mostPrinted {
		clear(n.printed)
	}
	number := cmp.Or(n.inSpecs[value], n.printed[value])
	table := n.printed
	if isInASpec {
		table = n.inSpecs
	}
	if number == 0 {
		n.last++
		number = n.last
	}
	if table[value] == 0 {
		table[strings.Clone(value)] = number
	}
	return timeline.Masked + strconv.Itoa(number) + "]"
}
