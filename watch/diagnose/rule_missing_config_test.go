package diagnose_test

import (
	"testing"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestMissingConfig(t *testing.T) {
	for message, detail := range map[string]string{
		"couldn't find key URL in ConfigMap default/settings": "key",
		`configmap "secret-settings" not found`:               "configmap",
		`secret "configmap-key" not found`:                    "secret",
	} {
		if a := finds(t, "missing-config", message, seenWith(1, Waiting(status{}, "CreateContainerConfigError", message))); a.detail != detail {
			t.Errorf("%s: got %q", message, a.detail)
		}
	}
	finds(t, "missing-config", `Volume "v" cannot be mounted: secret "tls"`, seenWith(1, creating), Event(2, 1, "FailedMount", absentSecret))
}

const absentSecret = `MountVolume.SetUp failed for volume "v" : secret "tls" not found`

// The kubelet's retries of a mount come 0.5, 1.5, 3.5, 7.5 and 15.5 s after the first attempt.
func TestAMountIsRetriedOnlyAfterARealWait(t *testing.T) {
	for last, want := range map[int]bool{7: false, 15: true} {
		if f := worstOf(Fold(seenWith(0, creating), repeated(0, last, 5, "FailedMount", absentSecret), until(15))); f.Retried != want {
			t.Errorf("after a failure at %d s: got %v", last, f.Retried)
		}
	}
}
