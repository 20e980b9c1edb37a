package diagnose_test

import (
	"testing"

	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

func TestMemoryGrowth(t *testing.T) {
	finds(t, "memory-growth", "ago, and at 20Mi a minute reaches its limit in about 1m42s", sampled(10, 15, 20, 25, 30)...)
	findsNothing(t, sampled(10, 25, 35, 38, 39)...)     // a warm-up
	findsNothing(t, sampled(10, 30, 15, 35, 20, 40)...) // a sawtooth
	findsNothing(t, sampled(10, 10, 11, 11, 12)...)     // a limit that is far off
}

// sampled is a run with a limit of 64Mi, and a sample every 15 s.
func sampled(mebibytes ...int64) stream {
	seen := stream{{At: At(0), Usage: &timeline.Usage{}}, seenWith(0, Running(0, 0), memoryLimit("64Mi"))}
	for i, memory := range mebibytes {
		seen = append(seen, Sample(15*i+15, memory<<20))
	}
	return seen
}
