package diagnose

import (
	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
)

// This rule is for a pod that the kubelet would not admit, which it fails with a reason of its own (kubelet.go, rejectPod).
var _ = register(rule[rejection]{
	Code:  "refused",
	Rank:  wasEnded + 2,
	Needs: evidence.Columns,
	Pod:   checkRefused,
	Words: wordRefused,
})

type rejection struct{ reason, message string }

func checkRefused(p *pod) *rejection {
	status := p.Object.Status
	hasAnotherRule := status.Reason == "NodeLost" || status.Reason == deadlineExceeded || p.Evicted() || p.NodeShutDown()
	if status.Phase != corev1.PodFailed || status.Reason == "" || hasAnotherRule {
		return nil
	}
	return &rejection{status.Reason, status.Message}
}

func wordRefused(f rejection) Finding {
	return Finding{
		Summary: human.Because("The kubelet refused the pod ("+f.reason+")", f.message), Message: f.message,
		Next: advice("Fix what the node lacks, or let the scheduler choose another."),
	}
}
