package saved

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"podtimeline/watch/timeline"
)

func note(format string, args ...any) timeline.Observation {
	return timeline.Observation{Type: timeline.Noted, Text: fmt.Sprintf(format, args...)}
}

func quietNote(format string, args ...any) timeline.Observation {
	o := note(format, args...)
	o.Quiet = true
	return o
}

// some lists the first few of some names, each without its folders.
func some(names []string) string {
	const mostListed = 4
	var listed []string
	for _, name := range names[:min(len(names), mostListed)] {
		if !strings.Contains(name, " logs ") { // a command
			name = path.Base(filepath.ToSlash(name))
		}
		listed = append(listed, name)
	}
	if more := len(names) - mostListed; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(listed, ", "), more)
	}
	return strings.Join(listed, ", ")
}
