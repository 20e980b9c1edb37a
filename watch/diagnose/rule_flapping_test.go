package diagnose_test

import (
	"slices"
	"testing"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestFlapping(t *testing.T) {
	flap := func(at int) stream {
		return stream{seenWith(at, Running(0, 0), unready), seenWith(at+10, Running(0, 0))}
	}
	serving := stream{seenWith(1, Running(0, 0))}
	finds(t, "flapping", "from ready to unready 2 times", slices.Concat(serving, flap(9), flap(60))...)
	findsNothing(t, slices.Concat(serving, flap(9), flap(9000))...)
	findsNothing(t, slices.Concat(serving, flap(9), stream{seenWith(901, After(Ended(0, 0, 900, 0), Running(1, 900)), unready)})...)
}
