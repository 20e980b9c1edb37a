package diagnose

import (
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"

	"podtimeline/watch/evidence"
)

var _ = register(rule[heldDeletion]{
	Code:  "finalizer",
	Rank:  cannotEnd,
	Needs: evidence.Columns,
	Pod:   checkFinalizer,
	Words: wordFinalizer,
})

type heldDeletion struct {
	finalizers   []string
	workHasEnded bool
}

func checkFinalizer(p *pod) *heldDeletion {
	names := p.Object.Finalizers
	if !p.isBeingDeleted() || len(names) == 0 || p.isAnyRunning() {
		return nil
	}
	// The Job controller's finalizer is on every pod it makes, and goes within moments.
	if slices.Equal(names, []string{batchv1.JobTrackingFinalizer}) && p.isWithin(p.DeleteAsked, p.Grace+patience) {
		return nil
	}
	return &heldDeletion{names, p.Finished()}
}

func wordFinalizer(f heldDeletion) Finding {
	lead := "Its deletion"
	if f.workHasEnded {
		lead = "Its work has ended and deletion was requested, but it"
	}
	names := strings.Join(f.finalizers, ", ")
	return Finding{
		Summary: lead + " is held by finalizer " + names + ".", Message: names,
		Next: advice("Check the controller that owns the finalizer, which must remove it."),
	}
}
