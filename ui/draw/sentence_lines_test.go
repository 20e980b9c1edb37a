package draw

import (
	"os/exec"
	"strings"
	"testing"

	"podtimeline/ui/view"
	"podtimeline/watch/quote"
)

func textOf(lines []Line) string {
	var rows []string
	for _, line := range lines {
		rows = append(rows, line.String())
	}
	return strings.Join(rows, "\n")
}

func TestAWrappedCommandIsTheSameCommandToAShell(t *testing.T) {
	const context = "my ctx;$(echo x)'q"
	command := quote.Command("printf %s rollout undo deployment/api --to-revision=3 -n shop --context %s", "%s.", context)
	for width := 44; width < 100; width++ {
		pasted := strings.TrimPrefix(textOf(SentenceLines(view.Sentence{Tone: view.NextStep, Command: command}, width)), StepMark)
		got, err := exec.CommandContext(t.Context(), "sh", "-c", pasted).Output()
		if want := "rollout.undo.deployment/api.--to-revision=3.-n.shop.--context." + context + "."; err != nil || string(got) != want {
			t.Fatalf("%s\nprinted %s: %v", pasted, got, err)
		}
	}
}

func TestASentenceThatDoesNotFitLosesItsMiddle(t *testing.T) {
	lines := SentenceIn(view.Sentence{Text: "It fails: " + strings.Repeat("wrapped: ", 50) + "no IP addresses."}, 2, 60)
	if text := textOf(lines); len(lines) != 2 || !strings.HasPrefix(text, "It fails") || !strings.HasSuffix(text, "no IP addresses.") {
		t.Errorf("got\n%s", text)
	}
}
