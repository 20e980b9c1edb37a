package diagnose_test

import (
	"testing"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestMountFailure(t *testing.T) {
	finds(t, "mount-failure", "CSI driver", file(t, "evidence/csi-not-a-secret.json")...)
	failure := Event(1, 1, "FailedMount", `MountVolume.SetUp failed for volume "v" : hostPath type check failed`)
	tooLong := Event(120, 1, "FailedMount", "Unable to attach or mount volumes: timed out waiting for the condition")
	finds(t, "mount-failure", "type check failed", seenWith(0, creating), failure, tooLong)
	findsNothing(t, failure, seenWith(3, Running(0, 2)))
}
