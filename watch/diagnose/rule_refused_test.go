package diagnose_test

import (
	"testing"
)

func TestRefused(t *testing.T) {
	finds(t, "refused", "refused the pod (OutOfcpu): Node didn't have", seenWith(1, creating, failedFor("OutOfcpu",
		"Node didn't have enough resource")))
}
