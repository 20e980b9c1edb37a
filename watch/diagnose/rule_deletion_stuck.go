package diagnose

import (
	"time"

	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
)

// This rule is for a pod that outlives its grace period with no finalizer to hold it.
var _ = register(rule[stuckDeletion]{
	Code:      "deletion-stuck",
	Rank:      cannotEnd + 1,
	Needs:     evidence.Columns,
	Reasons:   []string{"FailedKillPod", "FailedPreStopHook"},
	Pod:       checkDeletionStuck,
	PodEvents: checkDeletionStuckInEvents,
	Words:     wordDeletionStuck,
})

type stuckDeletion struct {
	node string
	// overdue is the time since its grace period, or 0.
	overdue time.Duration
	// killError is the kubelet's, if it has tried.
	killError string
	isRunning bool
}

func checkDeletionStuck(p *pod) *stuckDeletion {
	if !p.isBeingDeleted() || checkFinalizer(p) != nil {
		return nil
	}
	f, graceEnd := &stuckDeletion{node: p.Object.Spec.NodeName, isRunning: p.isAnyRunning()}, p.DeleteAsked.Add(p.Grace)
	if e := p.LastEvent("FailedKillPod"); e != nil && p.hasLasted(e.First) {
		f.killError = rootError(e.Message)
	} else if p.isWithin(graceEnd, patience) {
		return nil
	}
	f.overdue = p.since(graceEnd)
	return f
}

// The kubelet tries again within seconds (kubelet.go, SyncTerminatingPod), so a pod whose last failure is old has gone.
func checkDeletionStuckInEvents(p *pod) *stuckDeletion {
	if e := p.LastEvent("FailedKillPod"); p.isRecent(e) && p.stands(e, startSteps...) {
		return &stuckDeletion{node: p.Object.Spec.NodeName, killError: rootError(e.Message)}
	}
	return nil
}

func wordDeletionStuck(f stuckDeletion) Finding {
	summary, next := "Its deletion has not finished", advice("Check the kubelet and the runtime on its node.")
	if f.overdue > 0 {
		summary = "It is still there " + human.Duration(f.overdue) + " after its grace period"
	}
	if f.node != "" {
		next = advice("Check the kubelet and the runtime on node " + f.node + ".")
	}
	switch {
	case f.killError != "":
		summary = human.Because(summary+", as the kubelet cannot stop it", f.killError)
	case f.isRunning:
		summary += ": the kubelet has not reported its containers stopped."
	default:
		summary += ": its containers have stopped, and the kubelet has yet to release its volumes and sandbox."
	}
	return Finding{Summary: summary, Next: next, Message: f.killError}
}
