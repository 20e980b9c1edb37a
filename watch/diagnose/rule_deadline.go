package diagnose

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
)

var _ = register(rule[passedDeadline]{
	Code:      "deadline",
	Rank:      wasEnded + 1,
	Needs:     evidence.Columns,
	Statuses:  []string{deadlineExceeded},
	Pod:       checkDeadline,
	PodEvents: checkDeadlineInEvents,
	Words:     wordDeadline,
})

// deadlineExceeded is the reason in the status, and of a Normal event (kubelet/active_deadline.go).
const deadlineExceeded = "DeadlineExceeded"

type passedDeadline struct {
	// allowed is 0 if it is unknown.
	allowed    time.Duration
	duringInit bool
}

func checkDeadline(p *pod) *passedDeadline {
	if p.Object.Status.Reason != deadlineExceeded || p.Evicted() {
		return nil
	}
	return &passedDeadline{
		allowed:    time.Duration(ptr.Deref(p.Object.Spec.ActiveDeadlineSeconds, 0)) * time.Second,
		duringInit: !p.Is(corev1.PodInitialized) && len(p.Object.Spec.InitContainers) > 0,
	}
}

func checkDeadlineInEvents(p *pod) *passedDeadline {
	if p.LastEvent(deadlineExceeded) == nil {
		return nil
	}
	return &passedDeadline{}
}

func wordDeadline(f passedDeadline) Finding {
	summary := "The pod was stopped at its deadline"
	if f.allowed > 0 {
		summary += " of " + human.Duration(f.allowed)
	}
	if f.duringInit {
		summary += " before init had finished"
	}
	return Finding{Summary: summary + ".", Next: advice("Raise activeDeadlineSeconds; init time counts towards it.")}
}
