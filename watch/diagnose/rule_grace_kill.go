package diagnose

import (
	"time"

	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
)

var _ = register(rule[killAfterGrace]{
	Code:  "grace-kill",
	Rank:  degraded,
	Needs: evidence.Columns,
	Death: checkGraceKill,
	Words: wordGraceKill,
})

type killAfterGrace struct {
	who
	Death
	grace  time.Duration
	signal string
	// hookSlept is 0 if it has no preStop hook, or the time is unknown.
	hasHook   bool
	hookSlept time.Duration
}

func checkGraceKill(d death) *killAfterGrace {
	if !d.pod.KilledAfterGrace(d.run) {
		return nil
	}
	deletion, _ := d.pod.Deletion(d.Container)
	return &killAfterGrace{
		who: d.who(), Death: d.ending().Death, grace: d.pod.Grace, signal: deletion.Signal,
		hasHook: deletion.HasPreStop, hookSlept: max(deletion.Signalled.Sub(deletion.From), 0),
	}
}

func wordGraceKill(f killAfterGrace) Finding {
	grace := human.Duration(f.grace)
	summary := f.says("was still running when its %s grace period ended, and was killed.", grace)
	next := "Raise terminationGracePeriodSeconds, which must cover both."
	switch {
	case f.hookSlept > 0:
		summary = f.says("was killed when its %s grace period ended: its preStop hook slept for %s, which left %s after %s.",
			grace, human.Duration(f.hookSlept), human.Duration(f.grace-f.hookSlept), f.signal)
	case f.hasHook:
		summary += " Its preStop hook shares that time."
	default:
		next = "Handle " + f.signal + " in process 1, or raise terminationGracePeriodSeconds."
	}
	return Finding{Summary: summary, Next: advice(next), Death: f.Death}
}
