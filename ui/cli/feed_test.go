package cli

import (
	"io"
	"runtime"
	"strings"
)

// feed runs a command on standard input. It returns the exit code, what the command
// said, and how many bytes it allocated, which bounds its memory and does not vary.
func feed(input string, args ...string) (code int, said string, allocated uint64) {
	var before, after runtime.MemStats
	var stderr strings.Builder
	runtime.ReadMemStats(&before)
	code = Run(append([]string{"podtimeline", "--kubeconfig", "absent"}, args...), Streams{strings.NewReader(input), io.Discard, &stderr})
	runtime.ReadMemStats(&after)
	return code, stderr.String(), after.TotalAlloc - before.TotalAlloc
}
