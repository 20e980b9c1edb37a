package ui

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestTheManualListsTheKeysOfEveryPage(t *testing.T) {
	m := atEnd(demo("init-retry"), 80, 24)
	roster := atEnd(sample("pods/sidecar-running.json", "pods/starterror-1970.json"), 80, 24)
	var actions keyMap
	for _, keys := range []string{"", "left", "o / x enter"} {
		press(m, keys)
		actions = append(actions, m.keysOf(m.top())...)
	}
	actions = slices.Concat(actions, roster.keysOf(roster.top()), testPicker(t).keys())

	var order []string
	names, meanings := map[string]string{}, map[string][]string{}
	for _, a := range actions {
		shown := a.Help().Key
		if names[shown] == "" {
			order = append(order, shown)
		}
		if names[shown] = strings.Join(a.Keys(), "` `"); names[shown] == " " {
			names[shown] = "space"
		}
		if !slices.Contains(meanings[shown], a.Help().Desc) {
			meanings[shown] = append(meanings[shown], a.Help().Desc)
		}
	}
	var table []string
	for _, shown := range order {
		table = append(table, fmt.Sprintf("| `%s` | %s | `%s` |\n", shown, strings.Join(meanings[shown], "; "), names[shown]))
	}
	want := "|---|---|---|\n" + strings.Join(table, "") + "\n"
	if !strings.Contains(string(must(os.ReadFile("../docs/commands.md"))), want) {
		t.Errorf("docs/commands.md must have this table:\n%s", want)
	}
}
