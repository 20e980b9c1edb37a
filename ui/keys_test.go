package ui

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheManualListsTheRealKeys(t *testing.T) {
	table, explained := "|---|---|---|\n", 0
	for _, row := range keyHelpRows {
		var all []string
		for _, binding := range row.bindings {
			all, explained = append(all, binding.Keys()...), explained+1
		}
		table += fmt.Sprintf("| `%s` | %s | %s |\n", row.shown, row.does, "`"+strings.Join(all, "` `")+"`")
	}
	table = strings.ReplaceAll(table, "| ` ` |", "| `space` |")
	if !strings.Contains(string(must(os.ReadFile("../docs/commands.md"))), table+"\n") {
		t.Errorf("docs/commands.md must have this table:\n%s", table)
	}
	// All but the y of a question, which the question itself names.
	if bound := len(regexp.MustCompile(`bind\("`).FindAll(must(os.ReadFile("keys.go")), -1)); explained != bound-1 {
		t.Errorf("%d keys are bound and %d explained", bound, explained)
	}
}
