package timeline

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTheManualListsTheFindingsInOrder(t *testing.T) {
	page, err := os.ReadFile("../../docs/timeline.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "## Findings")
	var documented []Code
	for _, row := range regexp.MustCompile("(?m)^\\| `(.*?)`").FindAllStringSubmatch(section, -1) {
		documented = append(documented, Code(row[1]))
	}
	if !slices.Equal(documented, codes) {
		t.Errorf("got %q, want %q", documented, codes)
	}
}
