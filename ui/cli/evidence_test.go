package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// flattened is a JSON report as the patterns in expected.json read it.
func flattened(t *testing.T, document []byte) string {
	t.Helper()
	var report struct {
		Verdict, Headline string
		Notes             []string
		Problems          []struct{ Summary, FatalLine, Next string }
	}
	if err := json.Unmarshal(document, &report); err != nil {
		t.Fatal(err)
	}
	lines := []string{"verdict: " + report.Verdict, "headline: " + report.Headline}
	for _, note := range report.Notes {
		lines = append(lines, "note: "+note)
	}
	for _, p := range report.Problems {
		lines = append(lines, "problem: "+p.Summary, "fatal: "+p.FatalLine, "next: "+p.Next)
	}
	return strings.Join(lines, "\n")
}

func TestSavedEvidenceGetsItsAnswer(t *testing.T) {
	const folder = "../../testdata/evidence/"
	var cases []struct {
		File, Right       string
		Args, Says, Never []string
	}
	must(0, json.Unmarshal(must(os.ReadFile(folder+"expected.json")), &cases))
	for _, c := range cases {
		var out, errs bytes.Buffer
		args := append([]string{"podtimeline", "replay", folder + c.File, "-o", "json"}, c.Args...)
		if code := Run(args, Streams{Out: &out, Err: &errs}); code != 0 {
			t.Errorf("%s: exit %d: %s", c.File, code, &errs)
			continue
		}
		text := flattened(t, out.Bytes())
		isThere := func(pattern string) bool { return regexp.MustCompile("(?i)" + pattern).MatchString(text) }
		if len(slices.DeleteFunc(c.Says, isThere)) > 0 || slices.ContainsFunc(c.Never, isThere) {
			t.Errorf("%s: %s\ngot %s", c.File, c.Right, text)
		}
	}
}
