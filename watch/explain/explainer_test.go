package explain

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

// answers is all that a story says.
func answers(s *Story) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%+v\n", s.Verdict())
	for _, p := range s.Problems {
		fmt.Fprintln(&text, p.Code, len(p.Pods), len(p.Retried), p.Times, s.Sentences(p))
	}
	for _, w := range s.Workloads {
		fmt.Fprintf(&text, "%s %+v\n", w.Standing(), w.Verdict())
	}
	for _, p := range s.Pods {
		fmt.Fprintf(&text, "%+v %+v %+v\n", s.PodVerdict(p), s.Findings(p), *s.lastCrash(p))
	}
	return text.String()
}

func compare(t *rapid.T, kept, fresh *Story) {
	if answers(kept) != answers(fresh) {
		t.Fatalf("at %v, kept:\n%s\nfresh:\n%s", kept.Now, answers(kept), answers(fresh))
	}
	if v := kept.Verdict(); (v.Health == Troubled) != (len(kept.Problems) > 0) || v.Headline == "" {
		t.Fatalf("%+v with %d problems", v, len(kept.Problems))
	}
}

func TestAKeptAnswerEqualsAFreshOne(t *testing.T) {
	waits := []time.Duration{300 * time.Millisecond, time.Second, 14 * time.Second, 31 * time.Second, 10 * time.Minute, time.Hour}
	for _, source := range []timeline.Source{{}, {Workload: true}, {Saved: true}} {
		Check(t, func(t *rapid.T) {
			var kept Explainer
			tl := Fold(timeline.Observation{Source: &source})
			for _, o := range Observations(t) {
				tl.Apply(o)
				compare(t, kept.Explain(tl), Of(tl))
				if rapid.IntRange(0, 4).Draw(t, "waits") == 0 {
					tl.Advance(tl.Now.Add(rapid.SampledFrom(waits).Draw(t, "wait")))
					compare(t, kept.Explain(tl), Of(tl))
				}
			}
		})
	}
}

func TestAPodIsDiagnosedAgainOnlyOnceItChangesOrADeadlinePasses(t *testing.T) {
	var e Explainer
	tl := Fold(Seen(5, Pod(After(Ended(1, 0, 1, 1), Running(2, 5)))))
	diagnosis := func() *keptPod { return e.Explain(tl).diagnosisOf(tl.Pods[0]) }
	tl.Advance(At(60))
	recovered := diagnosis()
	tl.Apply(SeenObject(9000, ConfigMap("fast")))
	if diagnosis() != recovered {
		t.Error("it was diagnosed again, and nothing of it had changed")
	}
	if tl.Apply(Event(9001, 1, "Pulled", "")); diagnosis() == recovered {
		t.Error("it was not diagnosed again after an event")
	}
}
