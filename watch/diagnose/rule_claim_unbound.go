package diagnose

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

var _ = register(rule[unboundClaim]{
	Code:  "claim-unbound",
	Rank:  cannotSchedule + 3,
	Claim: checkClaimUnbound,
	Words: wordClaimUnbound,
})

type unboundClaim struct{ name, message string }

// The events are those of volume/persistentvolume/pv_controller.go.
func checkClaimUnbound(c Claim) *unboundClaim {
	if len(c.Events) == 0 || c.Object != nil && c.Object.Status.Phase == corev1.ClaimBound {
		return nil
	}
	last := c.Events[len(c.Events)-1]
	// Without the claim, only a failure that nothing has followed shows that it is unbound.
	isAFailure := last.Reason == "ProvisioningFailed" || last.Reason == "FailedBinding"
	if last.Reason == "WaitForFirstConsumer" || c.Object == nil && !isAFailure {
		return nil
	}
	return &unboundClaim{c.Name, last.Message}
}

func wordClaimUnbound(f unboundClaim) Finding {
	return Finding{
		Summary: human.Because("Claim "+cmp.Or(f.name, timeline.Unnamed)+" is unbound", f.message),
		Next:    advice("Check its storage class, and the volumes that could match it."),
	}
}
