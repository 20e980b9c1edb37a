package ui

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/types"

	"podtimeline/watch/timeline"

	tt "podtimeline/watch/timeline/timelinetest"
)

func BenchmarkFrame(b *testing.B) {
	for _, runs := range []int{10, 20000} {
		replay := taped(slices.Collect(tt.CrashLoop(runs)))
		for name, keys := range map[string]string{"latest": "", "whole": "0"} {
			b.Run(fmt.Sprintf("%d runs/%s", runs, name), func(b *testing.B) {
				m := atEnd(replay, 200, 50)
				press(m, keys)
				for b.Loop() {
					m.Update(second{})
				}
			})
		}
	}
}

// manyPods has one in every so many crashing, each with its own fatal line.
func manyPods(pods, every int) []timeline.Observation {
	seen := []timeline.Observation{{At: tt.At(50), Type: timeline.Began, Source: &timeline.Source{Target: "app=web", Workload: true}}}
	for i := range pods {
		seen = append(seen, onePod(i, every)...)
	}
	return seen
}

func onePod(i, every int) []timeline.Observation {
	status := tt.Running(0, 1)
	if i%every == 0 {
		status = tt.BackingOff(tt.Ended(3, 40, 41, 1), "40s")
	}
	pod := tt.Pod(status)
	pod.Name, pod.UID = fmt.Sprintf("many-%05d", i), types.UID(fmt.Sprint(i))
	// Digits would be masked as an id.
	log := tt.Log(50, 3, "FATAL no table "+strings.Map(func(digit rune) rune { return digit - '0' + 'g' }, fmt.Sprint(i)))
	log.Log.Pod = pod.UID
	return []timeline.Observation{tt.Seen(50, pod), log}
}

func BenchmarkKey(b *testing.B) {
	for _, c := range []struct {
		name        string
		pods, every int
		page        string
	}{
		{"100 pods", 100, 10, ""}, {"10,000 pods", 10_000, 10, ""},
		{"5,000 problems", 5000, 1, ""}, {"5,000 problems, listed", 5000, 1, "c"},
	} {
		b.Run(c.name, func(b *testing.B) {
			m := atEnd(taped(manyPods(c.pods, c.every)), 160, 45)
			press(m, c.page)
			for i := 0; b.Loop(); i++ {
				press(m, []string{"down", "up"}[i%2])
			}
		})
	}
}

// A live screen of 1,000 pods gathers changes for 250 ms. A key waits for at most one such frame, and there are five a second.
func BenchmarkFrameAfterChanges(b *testing.B) {
	const pods, changes = 1000, 25
	m := atEnd(taped(manyPods(pods, 10)), 160, 45)
	for i := 0; b.Loop(); i++ {
		for n := range changes {
			m.source.timeline().Apply(onePod((i*changes+n)%pods, 10)[0])
		}
		m.Update(second{})
	}
}
