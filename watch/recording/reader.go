// Package recording turns observations into files and files into observations.
// docs/formats.md describes the format.
package recording

import (
	"io"

	"podtimeline/watch/saved"
	"podtimeline/watch/timeline"
)

// Read passes each observation in a recording, or in kubectl's saved output, to
// yield, until that returns false. The warnings say what was wrong with a file
// that could be read all the same.
func Read(r io.Reader, yield func(timeline.Observation) bool) (warnings []string, err error) {
	return saved.Read(r, yield)
}
