package diagnose_test

import (
	"testing"
)

func TestNotScheduled(t *testing.T) {
	findsNothing(t, seenWith(29, creating, unplaced))
	finds(t, "not-scheduled", "it asks for default-scheduler", seenWith(30, creating, unplaced))
}
