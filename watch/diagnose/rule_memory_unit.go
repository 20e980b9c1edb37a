package diagnose

import (
	"strings"

	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
)

// This rule is for a memory limit written with m, for thousandths of a byte, or with no unit.
var _ = register(rule[tinyLimit]{
	Code:   "memory-unit",
	Rank:   cannotStart,
	Needs:  evidence.Columns,
	Blocks: true,
	Pod:    checkMemoryUnit,
	Words:  wordMemoryUnit,
})

type tinyLimit struct {
	who
	written string
	bytes   int64
}

func checkMemoryUnit(p *pod) *tinyLimit {
	const leastMeant = 1 << 20
	for c := range p.containers() {
		if limit := c.Spec.Resources.Limits.Memory(); !limit.IsZero() && limit.Value() < leastMeant && !c.Running() {
			return &tinyLimit{c.who(), limit.String(), limit.Value()}
		}
	}
	return nil
}

func wordMemoryUnit(f tinyLimit) Finding {
	return Finding{
		Summary:   f.says("has a memory limit of %s, which is %s: too little to start in.", f.written, human.Bytes(f.bytes)),
		Next:      advice("If " + strings.TrimRight(f.written, "mkKi") + "Mi was meant, write that: m is thousandths of a byte."),
		Container: f.name, Retried: true,
	}
}
