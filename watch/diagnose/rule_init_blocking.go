package diagnose

import (
	"time"

	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

var initBlocking = register(rule[longInit]{
	Code:      "init-blocking",
	Rank:      degraded + 3,
	Needs:     evidence.Columns,
	Container: checkInitBlocking,
	Words:     wordInitBlocking,
})

type longInit struct {
	who
	// up is 0 if its timing is missing.
	up time.Duration
}

func checkInitBlocking(c container) *longInit {
	switch {
	case c.Kind != timeline.Init || !c.goesOn() || c.pod.Rerun(c.Container, c.Runs.Last()):
	case c.hasBeenUp(time.Minute):
		return &longInit{c.who(), c.upTime()}
	case c.pod.Lacks(evidence.Timing):
		return &longInit{who: c.who()}
	}
	return nil
}

func wordInitBlocking(f longInit) Finding {
	summary := f.says("was still running, and the app waits for it.")
	if f.up > 0 {
		summary = f.says("has run for %s, and the app waits for it.", human.Duration(f.up))
	}
	return Finding{Summary: summary, Next: advice("Read its log to see what it waits for."), MayBeSlow: f.up < slowStart}
}
