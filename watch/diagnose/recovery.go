package diagnose

import (
	"fmt"
	"time"

	"podtimeline/watch/timeline"
)

// leastRecovery is the least time that a container must stay up for its crashes to be over, and leastReadyRecovery if it is ready.
const leastRecovery, leastReadyRecovery = time.Minute, 15 * time.Second

// hasRecovered reports whether the run that goes on has outlasted the trouble: it has been up for a
// while and twice as long as any of the last few, or long enough to reset the back-off.
func (c container) hasRecovered() bool {
	const lastFew = 3
	last := c.LastEnded()
	if !c.Running() || last == nil {
		return false
	}
	least := leastRecovery
	// Being ready says nothing of a liveness probe.
	mayBeAKill := last.Cause.ByProbe() || last.Cause == timeline.Unknown && c.Spec.LivenessProbe != nil
	if c.Ready && last.Cause != timeline.Completed && !mayBeAKill {
		least = leastReadyRecovery
	}
	for _, earlier := range c.Runs.From(c.Runs.Len() - 1 - lastFew) {
		if ran, _ := earlier.Ran(earlier.To); earlier.Ended {
			least = max(least, 2*ran)
		}
	}
	return c.hasBeenUp(min(least, timeline.BackOffReset))
}

// Recovery is how a container got over its failures.
type Recovery struct {
	// At is when the run that did so began, and Failures is how many it had had in a row.
	At       time.Time
	Failures int
	// Cause says how the last of them came about: "exited 1", "was killed for memory".
	Cause     string
	FatalLine string
}

// RecoveryOf returns a container's latest recovery, if it has had one by now.
func RecoveryOf(p *timeline.Pod, of *timeline.Container, now time.Time) (_ Recovery, recovered bool) {
	c, last := container{of, &pod{Pod: p, clock: clock{now: now}}}, of.LastEnded()
	if last == nil || !last.Crashed() || !c.Kind.Serves() || !c.hasRecovered() {
		return Recovery{}, false
	}
	d := death{c, last}
	return Recovery{At: c.Runs.Last().From, Failures: last.Totals.InARow, Cause: d.cause(), FatalLine: d.ending().FatalLine}, true
}

// cause says in a few words why the run ended, to follow "it".
func (d death) cause() string {
	switch r := d.run; {
	case r.Cause == timeline.OOM:
		return fmt.Sprintf("was killed for memory (%s)", r.Spec.MemoryLimit())
	case r.Cause.ByProbe():
		return fmt.Sprintf("was killed by its %s probe", r.Cause)
	case r.NeverStarted():
		return "could not start"
	case r.Cause == timeline.StartError:
		return "failed its postStart hook"
	}
	return d.ending().how()
}
