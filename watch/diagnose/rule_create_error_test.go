package diagnose_test

import (
	"testing"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestCreateError(t *testing.T) {
	finds(t, "create-error", "(CreateContainerConfigError): image will run as root", seenWith(1, Waiting(status{},
		"CreateContainerConfigError", "image will run as root")))
	finds(t, "create-error", "The node's runtime cannot create c", seenWith(1, Waiting(status{}, "CreateContainerError",
		"context deadline exceeded")))
}
