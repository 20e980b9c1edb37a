package diagnose

import (
	"podtimeline/watch/evidence"
)

var _ = register(rule[flaps]{
	Code:      "flapping",
	Rank:      degraded + 4,
	Needs:     evidence.Columns,
	Reasons:   []string{"Unhealthy"},
	Container: checkFlapping,
	Words:     wordFlapping,
})

type flaps struct {
	who
	failingProbe
	count int
}

func checkFlapping(c container) *flaps {
	if !c.flaps() {
		return nil
	}
	return &flaps{c.who(), c.failingReadiness(), c.Flaps}
}

func wordFlapping(f flaps) Finding {
	return f.finding(f.says("is flapping: it has gone from ready to unready %d times by its probe", f.count), checkReadiness)
}
