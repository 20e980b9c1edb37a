package diagnose_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"podtimeline/watch/diagnose"
)

func TestEveryRuleHasItsOwnRankAndTest(t *testing.T) {
	codes, ranks := diagnose.Rules()
	if len(slices.Compact(slices.Clone(ranks))) != len(ranks) {
		t.Errorf("two rules have one rank: %v", ranks)
	}
	for _, code := range codes {
		name := "rule_" + strings.ReplaceAll(string(code), "-", "_")
		if !strings.Contains(contentOf(t, name+".go"), strconv.Quote(string(code))) {
			t.Errorf("%s is not in %s.go", code, name)
		}
		// That helper fails for a finding without words.
		if !strings.Contains(contentOf(t, name+"_test.go"), fmt.Sprintf("finds(t, %q, ", code)) {
			t.Errorf("no test in %s_test.go finds %s", name, code)
		}
	}
}

func TestTheManualListsEveryRuleInOrder(t *testing.T) {
	_, table, _ := strings.Cut(contentOf(t, "../../docs/verdict.md"), "| Code |")
	table, _, _ = strings.Cut(table, "\n\n")
	var listed []diagnose.Code
	for _, row := range regexp.MustCompile("(?m)^\\| `(.+?)` \\| \\S").FindAllStringSubmatch(table, -1) {
		listed = append(listed, diagnose.Code(row[1]))
	}
	if codes, _ := diagnose.Rules(); !slices.Equal(listed, codes) {
		t.Errorf("it lists %v\nwant %v", listed, codes)
	}
}
