package diagnose_test

import (
	"strings"
	"testing"
)

func TestUnavailable(t *testing.T) {
	finds(t, "unavailable", "0 of 4 available", file(t, "evidence/deployment-down.json")...)
	down := contentOf(t, "../../testdata/evidence/deployment-down.json")
	findsNothing(t, readText(t, strings.Replace(down, "NewReplicaSetAvailable", "ReplicaSetUpdated", 1))...)
}
