package diagnose

import (
	"time"

	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

// memoryGrowth warns of a limit that is in sight. It looks ahead no more than ten times as far as it has seen.
var memoryGrowth = register(rule[leak]{
	Code:      "memory-growth",
	Rank:      degraded + 1,
	Container: checkMemoryGrowth,
	Words:     wordMemoryGrowth,
})

type leak struct {
	who
	memory
	kills int
}

func checkMemoryGrowth(c container) *leak {
	const leastSamples, mostAhead, stale = 4, 10, 3 * time.Minute
	if !c.goesOn() || c.Samples.Len() < leastSamples-1 {
		return nil
	}
	if isToldWithTheKill := c.LastEnded() != nil && c.LastEnded().Cause == timeline.OOM && !c.hasRecovered(); isToldWithTheKill {
		return nil
	}
	r := c.Runs.Last()
	m := c.memoryOf(r)
	tooFewSamples := m.samples < leastSamples && r.Totals.OOMKills == 0
	if !m.isHeadingForItsLimit() || m.timeLeft() > mostAhead*m.span || m.age > stale || tooFewSamples {
		return nil
	}
	return &leak{c.who(), m, r.Totals.OOMKills}
}

func wordMemoryGrowth(f leak) Finding {
	summary := f.says("grows steadily: it has %s.", f.outlook())
	if f.kills > 0 {
		summary += " It has been killed for memory " + human.Plural(f.kills, "time") + "."
	}
	return Finding{Summary: summary, Next: findTheLeak}
}
