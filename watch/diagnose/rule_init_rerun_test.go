package diagnose_test

import (
	"testing"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestInitRerun(t *testing.T) {
	finds(t, "init-rerun", "is running again", seenWith(605, Running(0, 5), withInit(Running(1, 600))))
}
