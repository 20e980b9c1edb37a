package diagnose

import (
	"podtimeline/watch/evidence"
	"podtimeline/watch/timeline"
)

var exitZeroLoop = register(rule[ending]{
	Code:  "exit-0-loop",
	Rank:  dies + 4,
	Needs: evidence.Columns | evidence.Counts,
	Death: checkExitZeroLoop,
	Words: wordExitZeroLoop,
})

func checkExitZeroLoop(d death) *ending {
	if d.run.Cause != timeline.Completed || d.Kind == timeline.Init || !d.endedByItself() || !d.loops() {
		return nil
	}
	return new(d.ending())
}

func wordExitZeroLoop(f ending) Finding {
	return Finding{
		Summary: f.says("%s, and restartPolicy Always restarts even a success.", f.how()), Death: f.Death,
		Next: advice("Keep the process in the foreground, or run it as a Job."),
	}
}
