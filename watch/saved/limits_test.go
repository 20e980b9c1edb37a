// Unpacking up to the limits takes a minute under the race detector, and starts no goroutine.

//go:build !race

package saved

import (
	"errors"
	"strings"
	"testing"

	"podtimeline/watch/saved/internal/unpack"
)

func TestArchivesPastALimitAreRefused(t *testing.T) {
	deep := description("crash")
	for range 7 {
		deep = gzipped(deep)
	}
	entry := tarred(files{"a": "x"})[:1024]
	// An xz block's header has the size of its dictionary after the filter's ID and length.
	greedy := strings.Replace(xzipped("x"), "\x21\x01\x16", "\x21\x01\x28", 1)
	for want, archive := range map[string]string{
		"layers deep": deep,
		"entries":     strings.Repeat(gzipped(strings.Repeat(entry, 1000)), 201),
		"its size":    gzipped(strings.Repeat(gzipped(tarred(files{"a": strings.Repeat("\x00", 1<<20)})[:1<<20+512]), 400)),
		"dictionary":  greedy,
	} {
		if err := replayText(archive).err; !errors.Is(err, unpack.ErrLimit) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
	if r := (files{"good.txt": description("oom"), "deep.gz": deep}).replay(t); r.err != nil || len(r.Pods) != 1 || !r.says("deep.gz") {
		t.Errorf("beside a good file: got %v, %q", r.err, r.warnings)
	}
}
