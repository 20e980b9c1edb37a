package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"podtimeline/watch/recording"
	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

// logHeavyRecording has 200 lines of the crash logs for each of 2,000 runs, and a token in one line of twenty.
func logHeavyRecording(b *testing.B) string {
	var corpus []string
	for _, path := range must(filepath.Glob("../../testdata/crashlogs/*/*.log")) {
		corpus = append(corpus, strings.Split(string(must(os.ReadFile(path))), "\n")...)
	}
	path := filepath.Join(b.TempDir(), "logs.jsonl")
	w, n := must(recording.Create(path, false)), 0
	for o := range CrashLoop(2000) {
		for ; o.Log != nil && len(o.Log.Lines) < 200; n++ {
			line := timeline.LogLine{At: o.At, Text: corpus[n%len(corpus)]}
			if n%20 == 0 {
				line.Text = fmt.Sprintf("GET /v1/items?access_token=madeup%d 200", n)
			}
			o.Log.Lines = append(o.Log.Lines, line)
		}
		must(0, w.Write(o))
	}
	must(0, w.End(At(2000*305)))
	return path
}

func BenchmarkMasking(b *testing.B) {
	path := logHeavyRecording(b)
	for _, flag := range []string{"--show-secrets=true", "--show-secrets=false"} {
		b.Run(flag, func(b *testing.B) {
			for b.Loop() {
				if code := Run([]string{"podtimeline", "replay", path, "-o", "json", flag}, Streams{Out: io.Discard, Err: os.Stderr}); code != 0 {
					b.Fatal(code)
				}
			}
		})
	}
}

func BenchmarkReplayOfRollouts(b *testing.B) {
	for _, size := range [][3]int{{1, 2, 1000}, {1, 2, 2000}, {100, 2, 2}, {1000, 2, 2}, {1, 100, 2}, {1, 1000, 2}} {
		path := filepath.Join(b.TempDir(), "rollouts.jsonl")
		w, seen := must(recording.Create(path, false)), Rollouts(size[0], size[1], size[2])
		for _, o := range seen {
			must(0, w.Write(o))
		}
		must(0, w.End(seen[len(seen)-1].At))
		for _, format := range []string{"text", "json"} {
			b.Run(fmt.Sprintf("%d workloads, %d revisions, %d pods/%s", size[0], size[1], size[2], format), func(b *testing.B) {
				for b.Loop() {
					if code := Run([]string{"podtimeline", "replay", path, "-o", format}, Streams{Out: io.Discard, Err: os.Stderr}); code != 0 {
						b.Fatal(code)
					}
				}
			})
		}
	}
}
