package timeline_test

import (
	"strings"
	"testing"

	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

// letters returns a read of a log that prints a letter a second.
func letters(text string) timeline.Observation {
	o := Log(30, 0)
	o.Log.Keep = 5
	for _, letter := range text {
		o.Log.Lines = append(o.Log.Lines, timeline.LogLine{At: At(int(letter - 'a')), Text: string(letter)})
	}
	return o
}

func TestLinesHeldAreNeverDroppedForFewer(t *testing.T) {
	for name, c := range map[string]struct {
		held, read, want string
		hole             bool
	}{
		"the same again":          {"abc", "abc", "abc", false},
		"the rest":                {"abc", "bcde", "abcde", false},
		"more than are kept":      {"abcde", "defg", "cdefg", false},
		"earlier lines too":       {"cd", "abc", "abcd", false},
		"a read cut short":        {"abcd", "ab", "abcd", false},
		"rotated, and empty":      {"abc", "", "abc", false},
		"rotated under a stream":  {"abcd", "d", "abcd", false},
		"rotated between reads":   {"abc", "f", "abcf", true},
		"the hole has scrolled":   {"abc", "fghij", "fghij", false},
		"an earlier part follows": {"fg", "ab", "abfg", true},
	} {
		log := Fold(Seen(0, Pod(Running(0, 0))), letters(c.held), letters(c.read)).Pods[0].Containers[0].Runs.Last().Log
		var got strings.Builder
		for _, line := range log.Lines {
			got.WriteString(line.Text)
		}
		if got.String() != c.want || log.HasHole() != c.hole {
			t.Errorf("%s: got %q and a hole %v, want %q and %v", name, &got, log.HasHole(), c.want, c.hole)
		}
	}
}
