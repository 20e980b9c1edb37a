package saved

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"podtimeline/watch/explain"
	"podtimeline/watch/timeline"
)

const data = "../../testdata/saved/"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sample returns a file that scripts/save-incident or scripts/save-catalogue saved from a real cluster.
func sample(name string) string {
	text := must(os.ReadFile(data + name))
	if strings.HasSuffix(name, ".gz") {
		text = must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(text)))))
	}
	return string(text)
}

// replayed is what some input gave.
type replayed struct {
	*explain.Story
	warnings []string
	err      error
}

func fold(read func(yield func(timeline.Observation) bool) ([]string, error)) replayed {
	var t timeline.Timeline
	warnings, err := read(func(o timeline.Observation) bool {
		t.Apply(o)
		return true
	})
	return replayed{explain.Of(&t), warnings, err}
}

func replayText(text string) replayed {
	return fold(func(yield func(timeline.Observation) bool) ([]string, error) {
		return Read(strings.NewReader(text), yield)
	})
}

// open fails the test on an error or a warning.
func open(t *testing.T, text string) replayed {
	t.Helper()
	return replayText(text).clean(t)
}

func (r replayed) clean(t *testing.T) replayed {
	t.Helper()
	if r.err != nil || len(r.warnings) > 0 {
		t.Fatalf("got %v and warnings %q", r.err, r.warnings)
	}
	return r
}

// files are texts by their paths.
type files map[string]string

func (f files) write(t *testing.T) (folder string) {
	folder = t.TempDir()
	for name, text := range f {
		path := filepath.Join(folder, name)
		must(0, os.MkdirAll(filepath.Dir(path), 0o700))
		must(0, os.WriteFile(path, []byte(text), 0o600))
	}
	return folder
}

func (f files) replay(t *testing.T) replayed {
	return replayPaths(t, Choice{}, f.write(t))
}

func replayPaths(t *testing.T, choice Choice, paths ...string) replayed {
	return fold(func(yield func(timeline.Observation) bool) ([]string, error) {
		return Input{Paths: paths, Choice: choice}.Read(t.Context(), yield)
	})
}

func (r replayed) pod(name string) *timeline.Pod {
	for _, p := range slices.Backward(r.Pods) {
		if strings.HasPrefix(p.Name.Name, name) {
			return p
		}
	}
	panic("no pod " + name)
}

func (r replayed) names() (names []string) {
	for _, p := range r.Pods {
		names = append(names, p.Name.Name)
	}
	slices.Sort(names)
	return names
}

// first returns the code, the detail and the owner of the first problem.
func (r replayed) first() string {
	if len(r.Problems) == 0 {
		return "none"
	}
	p := r.Problems[0]
	return strings.Join(strings.Fields(fmt.Sprint(p.Code, " ", p.Detail, " ", p.Owner)), " ")
}

func (r replayed) codes(p *timeline.Pod) (codes []string) {
	for _, f := range r.Findings(p) {
		codes = append(codes, fmt.Sprint(f.Code, "/", f.Detail, "/", f.Container))
	}
	return codes
}

// account is a pod's columns, runs and findings.
func (r replayed) account(p *timeline.Pod) string {
	lines := []string{fmt.Sprint(p.Columns, r.codes(p))}
	for _, c := range p.Containers {
		lines = append(lines, fmt.Sprint(c.Name, " ", c.Kind, " ", c.UnseenRuns()))
		for _, run := range c.Runs.From(0) {
			lines = append(lines, fmt.Sprint("  ", run.Number, run.Started, run.Finished, run.ExitCode, run.Cause, " ", run.Fatal.Text))
		}
	}
	return strings.Join(lines, "\n")
}

func (r replayed) says(part string) bool {
	return strings.Contains(strings.Join(slices.Concat(r.Notes, r.warnings), "\n"), part)
}

var nextDescription = regexp.MustCompile(`(?m)^Name: `)

// description returns the first in the catalogue of an object whose name begins so.
func description(name string) string {
	for _, text := range nextDescription.Split(sample("catalogue.txt.gz"), -1) {
		if strings.HasPrefix(strings.TrimSpace(text), name) {
			return "Name: " + text
		}
	}
	panic("no description of " + name)
}
