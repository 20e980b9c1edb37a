package quote

import (
	"os/exec"
	"testing"
)

func TestTheShellReadsEachValueAsOneWord(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	for _, value := range []string{"web-0", "", "a b", "it's", "$(echo x)", "`echo x`", "a;b|c&d", "*", "~", "{a,b}", `a\`, "#a",
		"arn:aws:eks/prod"} {
		got, err := exec.Command("sh", "-c", Command(`printf '<%%s>' %s`, value)).Output()
		if err != nil || string(got) != "<"+value+">" {
			t.Errorf("%q was read as %q, %v", value, got, err)
		}
	}
	if got := Command("kubectl get %s %s %s", "pod/web-0", "--raw", "a\nb"); got != "kubectl get pod/web-0 ./--raw 'a b'" {
		t.Errorf("got %q", got)
	}
}
