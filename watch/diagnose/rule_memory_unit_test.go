package diagnose_test

import (
	"testing"
)

func TestMemoryUnit(t *testing.T) {
	finds(t, "memory-unit", "If 2500Mi was meant", file(t, "reports/memory-millibytes.json")...)
	findsNothing(t, seenWith(1, creating, memoryLimit("1Mi")))
}
