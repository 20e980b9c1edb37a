package human

import (
	"strings"
	"testing"
)

func TestALongMessageKeepsItsEnd(t *testing.T) {
	got := Because("It fails", "rpc error: "+strings.Repeat("wrapped: ", 100)+"no IP addresses available.")
	if !strings.HasPrefix(got, "It fails: rpc error: ") || !strings.HasSuffix(got, "no IP addresses available.") || len(got) > 320 {
		t.Errorf("got %q", got)
	}
}
