package diagnose

import (
	"podtimeline/watch/evidence"
	"podtimeline/watch/timeline"
)

var initFailing = register(rule[failedInit]{
	Code:  "init-failing",
	Rank:  dies + 2,
	Needs: evidence.Columns,
	Death: checkInitFailing,
	Words: wordInitFailing,
})

type failedInit struct {
	ending
	isRerun, isFinal bool
}

func checkInitFailing(d death) *failedInit {
	if d.Kind != timeline.Init || !d.endedByItself() || d.run.Cause == timeline.Completed || d.restartsAll() {
		return nil
	}
	return &failedInit{d.ending(), d.pod.Rerun(d.Container, d.run), d.isFinal()}
}

func wordInitFailing(f failedInit) Finding {
	summary := f.says("%s; the app cannot start until it passes.", f.how())
	switch {
	case f.isRerun:
		summary = f.says("%s on a rerun.", f.how())
	case f.isFinal:
		summary = f.says("%s and is not retried, so the app never starts.", f.how())
	}
	return Finding{Summary: summary, Next: f.nextStep(), Death: f.Death}
}
