package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

type failer interface{ Fatalf(string, ...any) }

func markdownOf(t failer, tl *timeline.Timeline, ascii bool) string {
	var out strings.Builder
	if err := Markdown(&out, tl, ascii); err != nil {
		t.Fatalf("%v", err)
	}
	return out.String()
}

// forgeMarkup is what a forge or a chat acts on beyond GFM, or what is left of markup that broke.
var forgeMarkup = regexp.MustCompile("[@#<>$`*_~|\\[\\]\\\\&]|://|www\\.|GH-[0-9]|:[a-z]+:|\\b[0-9a-f]{7,}\\b|[a-z]\\.[a-z]")

// checkInert parses a summary as GitHub's flavour, and fails if it holds more than the report's own markup.
func checkInert(t failer, markdown string) {
	isUnsafe := func(r rune) bool { return r != '\n' && unicode.IsControl(r) || isBidiControl(r) }
	if strings.ContainsFunc(markdown, isUnsafe) {
		t.Fatalf("a control in %+q", markdown)
	}
	source := []byte(markdown)
	document := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source))
	var bare strings.Builder
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it returns no error
		switch node := node.(type) {
		case *ast.Text:
			if entering {
				bare.Write(node.Value(source))
			}
			return ast.WalkContinue, nil
		case *ast.CodeSpan, *ast.FencedCodeBlock:
			bare.WriteByte(' ')
			return ast.WalkSkipChildren, nil
		case *ast.Document, *ast.Heading, *ast.Paragraph, *ast.TextBlock, *ast.List, *ast.ListItem, *ast.Emphasis:
			bare.WriteByte(' ')
		default:
			t.Fatalf("a %s in\n%s", node.Kind(), markdown)
		}
		return ast.WalkContinue, nil
	})
	if found := forgeMarkup.FindString(bare.String()); found != "" {
		t.Fatalf("%q is outside code in\n%s", found, markdown)
	}
	if last := document.LastChild(); last != nil && last.Kind() == ast.KindFencedCodeBlock {
		t.Fatalf("a fence is left open in\n%s", markdown)
	}
}

var hostileTexts = []string{
	"@user", "@org/team", "#12", "GH-12", "org/repo#1", "deadbeef", "http://x", "www.example.com", "example.com", "a@b.co", ":tada:",
	"<img src=x>", "<!--", "[a](b)", "![a](b)", "`", "`a`", "a`", "```", "\n```\n@user", "\n````\n<b>", "~~~", "| a | b |", "**", "_a_",
	"\\", "\\`", "&commat;user", "$x$", "\n\n# title", "\u202eevil", Hostile,
}

func TestTextFromAClusterStaysText(t *testing.T) {
	for _, hostile := range hostileTexts {
		crashed := Pod(BackingOff(Ended(1, 5, 6, 1), "10s"))
		crashed.Name, crashed.Namespace, crashed.Spec.NodeName = hostile, hostile, hostile
		crashed.Spec.Containers[0].Name, crashed.Status.ContainerStatuses[0].Name = hostile, hostile
		blocked := Pod(Waiting(Ended(0, 1, 2, 0), "CreateContainerConfigError", hostile))
		warning := Event(8, 1, "FailedMount", hostile)
		warning.Event.Type = "Warning"
		note := timeline.Observation{At: At(9), Type: timeline.Noted, Text: hostile}
		for _, tl := range []*timeline.Timeline{
			Fold(Seen(7, crashed), note),
			Fold(Seen(7, blocked), warning),
			deploymentOf(replica{hostile, hostile, "FATAL " + hostile, 1}, replica{"b", "node-1", "", 0}),
		} {
			checkInert(t, markdownOf(t, tl, false))
			checkInert(t, markdownOf(t, tl, true))
		}
	}
	quoted := markdownOf(t, deploymentOf(replica{"a", "node-1", "FATAL ask @user ``` #12", 1}), false)
	wantAll(t, quoted, "```` FATAL ask @user ``` #12 ````")
}

func TestAnySentenceStaysText(t *testing.T) {
	pieces := rapid.SampledFrom(append([]string{" ", " ", "word", ".", ":", "(", "1"}, hostileTexts...))
	Check(t, func(t *rapid.T) {
		sentence := strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")
		checkInert(t, "- Note: "+prose(sentence)+" "+codeSpan(sentence))
	})
}

func TestPlainWordsStayBare(t *testing.T) {
	const want = "It succeeded 2+ times in 1m05s (limit 64Mi): env `DB_URL`. Try `kubectl logs -p`."
	if got := prose("It succeeded 2+ times in 1m05s (limit 64Mi): env DB_URL. Try `kubectl logs -p`."); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAnIncidentFitsOneScreenInOrder(t *testing.T) {
	markdown := markdownOf(t, replayed(t, sevenBadMinutes), false)
	checkInert(t, markdown)
	if lines := strings.Count(markdown, "\n"); lines > 45 {
		t.Errorf("%d lines", lines)
	}
	rest := markdown
	for _, want := range []string{
		"rev 6 is failing", "FATAL cannot resolve", "Changed since rev 5", "kubectl rollout undo", "Sequence", "left out",
		"64Mi → 12Mi", "OOMKilled", "a rollback to rev 1", "registry.invalid/shop:2", "Failed to pull",
		"rev 6 began", "exit 1", "```text", "revision",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("want %q next in\n%s", want, markdown)
		}
	}
}

func TestEverySavedFormHasASummaryWithNoInventedDate(t *testing.T) {
	for file, want := range map[string]string{
		"describe.txt": "env `DB_URL`", "objects.json.gz": "env `DB_URL`", "audit.log.gz": "by admin",
		"pods.txt": "only relative", "get-events.txt": "- about `+",
	} {
		markdown := markdownOf(t, replayed(t, "../../testdata/saved/incident/"+file), false)
		checkInert(t, markdown)
		wantAll(t, markdown, "1 problem", want)
		if invented := regexp.MustCompile(`2199-|2200-|0001-|postgres://`).FindString(markdown); invented != "" {
			t.Errorf("%s has %q in\n%s", file, invented, markdown)
		}
	}
}

func TestASummaryOfManyProblemsSaysWhatItLeftOut(t *testing.T) {
	var replicas []replica
	for i := range 30 {
		replicas = append(replicas, replica{fmt.Sprint(i), "node-1", "FATAL no database", int32(1 + i)})
	}
	markdown := markdownOf(t, deploymentOf(replicas...), false)
	wantAll(t, markdown, "27 more problems left out", "21 lesser or older left out", "and 25 more pods")
	if lines := strings.Count(markdown, "\n"); lines > 50 {
		t.Errorf("%d lines in\n%s", lines, markdown)
	}
}
