package diagnose_test

import (
	"testing"
)

func TestResizing(t *testing.T) {
	finds(t, "resizing", "512Mi was asked, and it has 256Mi", file(t, "reports/resize-stuck.yaml")...)
	finds(t, "resizing", "The pod has yet to be resized (Deferred): cpu request 3 was asked", file(t, "evidence/resize-unseen.json")...)
}
