package diagnose_test

import (
	"testing"
)

func TestClaimUnbound(t *testing.T) {
	finds(t, "claim-unbound", "premium-zrs", file(t, "evidence/clear-on-claim.txt")...)
	findsNothing(t, readText(t, "9s Normal ProvisioningSucceeded persistentvolumeclaim/data Successfully provisioned volume pvc-1")...)
}
