package diagnose_test

import (
	"testing"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestOOM(t *testing.T) {
	finds(t, "oom", "(limit 1.4Gi)", seenWith(100, because("OOMKilled", Ended(0, 0, 90, 137)), memoryLimit("1503238553600m")))
	finds(t, "oom", "(the pod's limit 256Mi)", file(t, "evidence/pod-level-limit.json")...)
	finds(t, "oom", "(limit 384Mi)", file(t, "evidence/oom-after-debug.json")...)
	finds(t, "oom", "no room for its sandbox", seenWith(0, creating), Event(1, 1, "FailedCreatePodSandBox", "container init was OOM-killed"))
	finds(t, "oom", "grown steadily, by 40Mi a minute", killedAfter(50, 40, 50, 60)...)
	finds(t, "oom", "5s earlier, was only 10Mi", killedAfter(50, 10, 10, 10)...)
	finds(t, "oom", "too short-lived", killedAfter(3)...)
}

func killedAfter(seconds int, mebibytes ...int64) stream {
	return append(sampled(mebibytes...), seenWith(seconds, because("OOMKilled", Ended(0, 0, seconds, 137)), memoryLimit("64Mi")))
}
