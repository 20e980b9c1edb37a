package scenarios

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestPublishedFiguresAreMeasuredOnTheRecordings(t *testing.T) {
	// Times vary from run to run. These are from the recordings' own statuses.
	timed := map[string]string{
		"crash waits":                  "1, 14, 24, 42, 81, 167s",
		"crash run 0 to run 6":         "335s",
		"crash STATUS mostly":          "Error (73%)",
		"recreate the new pod's waits": "2, 15, 22s",
	}
	withFigures := 0
	for _, s := range must(All()) {
		_, tl := play(t, s, s.Name)
		withFigures += min(len(s.Published), 1)
		for _, f := range s.Published {
			got := f.Measured(tl, tl.Pods[len(tl.Pods)-1])
			want, isGiven := timed[s.Name+" "+f.Say]
			varies := strings.HasSuffix(f.Published, "s") || f.Measure == "eventCount"
			if !isGiven && !varies {
				want = f.Published
			}
			if want != "" && got != want || got == "unknown" || got == notYet {
				t.Errorf("%s, %s: got %q, want %q", s.Name, f.Say, got, want)
			}
		}
	}
	if withFigures != 10 {
		t.Errorf("%d scenarios have published figures, want 10", withFigures)
	}
}

func TestAnExcerptKeepsWhatSetsAScenarioApart(t *testing.T) {
	for name, want := range map[string][]string{
		"crash":         {"containers:", "  - name: c", "    command: echo started; sleep 1; exit 1"},
		"never":         {"restartPolicy: Never"},
		"init-deadline": {"activeDeadlineSeconds: 15"},
		"slow-stop":     {"terminationGracePeriodSeconds: 10"},
		"init-requests": {"      requests: {cpu: 10k, memory: 8Mi}"},
	} {
		got := must(Find(name)).Excerpt()
		for _, line := range want {
			if !slices.Contains(got, line) || strings.Contains(strings.Join(got, "\n"), "securityContext") {
				t.Errorf("%s: want %q and no boilerplate in %q", name, line, got)
			}
		}
	}
}

func TestScenariosOfOneSubjectStandTogether(t *testing.T) {
	var subjects []string
	for _, s := range must(All()) {
		subjects = append(subjects, s.Subject)
	}
	groups := slices.Compact(subjects)
	if distinct := slices.Compact(slices.Sorted(slices.Values(groups))); len(distinct) != len(groups) || distinct[0] == "" {
		t.Errorf("got %q", groups)
	}
}

func TestTheManualOpensWithTheCatalogue(t *testing.T) {
	manual := string(must(os.ReadFile("../docs/scenarios.md")))
	table := strings.Split(manual, "\n\n")[1]
	for _, s := range must(All()) {
		if row := fmt.Sprintf("| `%s` | %s |", s.Name, s.Summary); !strings.Contains(table, row) {
			t.Errorf("want the row %s", row)
		}
	}
}
