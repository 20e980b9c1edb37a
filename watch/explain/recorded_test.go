package explain

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"podtimeline/watch/diagnose"
	"podtimeline/watch/saved"
	"podtimeline/watch/timeline"
)

// recorded explains a recording from a real cluster, and passes on the story at every observation.
func recorded(t *testing.T, name string, each func(*Story)) *Story {
	t.Helper()
	file, err := os.Open("../../testdata/workloads/" + name + ".jsonl.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	var tl timeline.Timeline
	if _, err := saved.Read(file, func(o timeline.Observation) bool {
		tl.Apply(o)
		each(Of(&tl))
		return true
	}); err != nil {
		t.Fatal(err)
	}
	return Of(&tl)
}

func fieldsOf(d Difference) (fields []string) {
	for _, c := range d.Changes {
		from, to := c.Shown(Hide)
		if from != nil && to != nil {
			c.Field += " " + *from + " " + *to
		}
		fields = append(fields, c.Field)
	}
	return fields
}

// What each must show is what kubectl was told to change.
func TestEachBadRevisionIsOneProblemWithItsChange(t *testing.T) {
	config := []string{"configmaps[shop-config].data[MODE]", restartField}
	for name, want := range map[string]struct {
		code   diagnose.Code
		fields []string
	}{
		"shop-env":               {"crash-loop", []string{"containers[app].env[DB_URL]"}},
		"shop-boot":              {"probe-kill", []string{"containers[app].env[BOOT]"}},
		"shop-memory":            {"oom", []string{"containers[app].resources.limits.memory 64Mi 12Mi"}},
		"shop-config":            {"crash-loop", config},
		"shop-config-afterwards": {"crash-loop", config},
	} {
		story := recorded(t, name, func(s *Story) {
			if i := slices.IndexFunc(s.Problems, func(p Problem) bool { return p.Revision != nil && p.Revision.Number != 2 }); i >= 0 {
				t.Fatalf("%s: a false alarm at %v: %s", name, s.Now, s.Problems[i].Summary)
			}
		})
		if len(story.Problems) != 1 {
			t.Fatalf("%s: got %+v", name, story.Problems)
		}
		p := story.Problems[0]
		if p.Code != want.code || len(p.Pods) != 2 || !slices.Equal(fieldsOf(p.Changed), want.fields) || !p.Changed.Since.Worked() {
			t.Errorf("%s: got %s on %d pods, with %q", name, p.Code, len(p.Pods), fieldsOf(p.Changed))
		}
		if !strings.Contains(p.Next.String(), "undo") {
			t.Errorf("%s: the next step is %q", name, p.Next)
		}
	}
}

func TestARollbackIsToldAfterwardsFromWhatIsLeft(t *testing.T) {
	story := recorded(t, "shop-rollback-afterwards", func(*Story) {})
	w := story.Target()
	var got []string
	for i, r := range w.Revisions {
		got = append(got, fmt.Sprint(r.Number, r.Restores, r.Worked(), r.Trouble() != ""))
		if i > 0 && !r.At.After(w.Revisions[i-1].At) {
			t.Errorf("%s is dated %v", r.Name(), r.At)
		}
	}
	if want := []string{"1 0 true false", "2 0 false true", "3 1 true false"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if w.Outcome != Complete || len(story.Problems) > 0 || w.WarningsOfGonePods() < 10 || story.Place(story.Pods[0]).Revision.Number != 3 {
		t.Errorf("got %s with %d warnings, and %+v", w.Outcome, w.WarningsOfGonePods(), story.Problems)
	}
}

func TestACronJobsFailureIsAProblemOnlyUntilARunSucceeds(t *testing.T) {
	story := recorded(t, "cronjob", func(*Story) {})
	var got []Outcome
	for _, job := range story.Target().Jobs {
		got = append(got, job.Outcome)
	}
	if want := []Outcome{Complete, Failed, Complete, Complete}; !slices.Equal(got, want) || len(story.Problems) > 0 {
		t.Errorf("got %q and %+v", got, story.Problems)
	}
}

func TestARevisionWhoseImageWasMissingKeepsItsTroubleOnceItsPodsAreGone(t *testing.T) {
	w := recorded(t, "shop-three-failures", func(*Story) {}).Workloads[0]
	i := slices.IndexFunc(w.Revisions, func(r *Revision) bool { return r.Number == 4 })
	if trouble := w.Revisions[i].Trouble(); !strings.Contains(trouble, "cannot pull registry.invalid/shop:2") {
		t.Errorf("got %q", trouble)
	}
}
