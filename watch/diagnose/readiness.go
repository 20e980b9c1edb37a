package diagnose

import (
	"podtimeline/watch/timeline"
)

var checkReadiness = advice("Check what the probe tests; an unready pod gets no Service traffic.")

// hasBeenUnready reports whether a container that goes on has ever run without passing its probes.
func (c container) hasBeenUnready() bool { return c.goesOn() && c.Unready.Len() > 0 }

// flaps reports whether it has stopped being ready twice in ten minutes.
func (c container) flaps() bool {
	return c.hasBeenUnready() && c.Flaps > 1 && c.pod.isWithin(c.FlapBeforeLast(), timeline.BackOffReset)
}

// isUnready leaves out a container that flaps.
func (c container) isUnready() bool {
	return c.hasBeenUnready() && c.Unready.Last().To.IsZero() && !c.flaps()
}

func (c container) wasReadyInThisRun() bool {
	r := c.Runs.Last()
	return c.WasReadyIn(r) || c.Unready.Last().From.Sub(r.From) > timeline.Rounding
}

// failingReadiness explains the probe that keeps it from being ready.
func (c container) failingReadiness() failingProbe {
	failure := c.probeFailure("readiness", nil)
	if failure == nil && c.Spec.StartupProbe != nil {
		return c.explainProbe("startup", c.probeFailure("startup", nil), nil)
	}
	return c.explainProbe("readiness", failure, nil)
}
