package saved

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"podtimeline/watch/evidence"
	"podtimeline/watch/timeline"
)

func TestDescriptionsGiveWhatTheJSONOfTheSameMomentDoes(t *testing.T) {
	exact, described := open(t, sample("catalogue.json.gz")), open(t, sample("catalogue.txt.gz"))
	if !slices.Equal(exact.names(), described.names()) || len(exact.Pods) < 35 {
		t.Fatalf("got %q, want %q", described.names(), exact.names())
	}
	for _, p := range exact.Pods {
		// kubectl prints neither the finalizers nor the deletion of a pod that has ended.
		if got, want := described.account(described.Latest(p.Name)), exact.account(p); got != want && p.Name.Name != "held" {
			t.Errorf("%s: got\n%s\nwant\n%s", p.Name, got, want)
		}
	}
	standings := func(r replayed) (all []string) {
		for _, w := range r.Workloads {
			all = append(all, fmt.Sprint(w.Title(), w.Outcome, w.Desired, w.Ready, len(w.Pods), len(w.Revisions)))
		}
		for _, p := range r.Problems {
			if p.Code != "finalizer" {
				all = append(all, fmt.Sprint(p.Code, p.Detail, p.Owner, len(p.Pods)))
			}
		}
		return all
	}
	if got, want := standings(described), standings(exact); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestAnAgeIsWithinItsStatedErrorOfTheEventsOwnTime(t *testing.T) {
	exact, described := open(t, sample("catalogue.json.gz")), open(t, sample("catalogue.txt.gz"))
	compared := 0
	for _, p := range exact.Pods {
		for _, got := range described.Latest(p.Name).Events {
			isIt := func(e timeline.Event) bool {
				return e.Reason == got.Reason && e.Message == got.Message && e.Count == got.Count
			}
			same := slices.DeleteFunc(slices.Clone(p.Events), func(e timeline.Event) bool { return !isIt(e) })
			if len(same) != 1 {
				continue
			}
			compared++
			isMisfiled := got.Container != "" && got.Container != same[0].Container
			if off := got.Last.Sub(same[0].Last).Abs(); got.Within == 0 || off > got.Within || isMisfiled {
				t.Errorf("%s: %s of %q is %s off, within %s", p.Name, got.Reason, got.Container, off, got.Within)
			}
		}
	}
	if compared < 150 {
		t.Errorf("only %d events were compared", compared)
	}
}

func TestADescriptionReadsAlikeHoweverItWasPasted(t *testing.T) {
	replace := func(pattern, with string) func(string) string {
		return func(s string) string { return regexp.MustCompile(pattern).ReplaceAllString(s, with) }
	}
	indent := func(s string) string { return "    " + strings.ReplaceAll(s, "\n", "\n    ") }
	for _, name := range []string{"liveness", "missing-config", "sidecar", "init-requests\n", "image-pull", "agent-"} {
		clean := description(name)
		want := open(t, clean)
		for form, change := range map[string]func(string) string{
			"in colour": replace(`(\w+)(:|  )`, "\x1b[36m$1\x1b[0m$2"),
			"CRLF":      replace("\n", "\r\n"), "indented": indent, "tabs": replace(`(\S) {2,}`, "$1\t"),
			"single spaces": replace(`(\S) {2,}`, "$1 "), "no-break spaces": replace(`  `, "\u00a0 "),
			"first line trimmed": func(s string) string { return strings.TrimSpace(indent(s)) },
			"in a report": func(s string) string {
				return "It fails.\nStatus quo:\n```\n$ kubectl describe pod\n" + s + "```\nName: Ann\n"
			},
			"before 1.19": replace(`(\s)kubelet {2,}`, "${1}kubelet, node-1  "),
			"before 1.8": replace(`(?m)^ +(Normal|Warning) +(\S+) +(\S+)(?: \(x(\d+) over (\S+)\))? +(\S+) +`,
				"  ${5}\t${3}\t${4}\t{${6} node-1}\t\t${1}\t${2}\t"),
		} {
			text := regexp.MustCompile(`(?m)^  \t(\S+)\t\t`).ReplaceAllString(change(clean), "  $1\t$1\t1\t")
			if got := open(t, text); got.account(got.Pods[0]) != want.account(want.Pods[0]) || len(got.Pods[0].Events) != len(want.Pods[0].Events) {
				t.Errorf(
					"%s, %s: got %d events and\n%s\nwant\n%s",
					name,
					form,
					len(got.Pods[0].Events),
					got.account(got.Pods[0]),
					want.account(want.Pods[0]),
				)
			}
		}
	}
}

func TestAFragmentShowsWhatItHolds(t *testing.T) {
	whole := description("oom")
	from := func(start, end string) string {
		_, rest, _ := strings.Cut(whole, start)
		part, _, _ := strings.Cut(rest, end)
		return start + part
	}
	for fragment, want := range map[string]string{
		from("Containers:", "Conditions:"):                                       "(unnamed) c",
		from("  c:\n", "Conditions:"):                                            "(unnamed) c",
		from("    State:", "    Environment"):                                    "(unnamed) (unnamed)",
		from("State:", "    Environment"):                                        "(unnamed) (unnamed)",
		from("Containers:", "\x00"):                                              "oom c",
		"$ kubectl describe pod/big -n shop\n...\n" + from("Containers:", "Env"): "big c",
		from("Name:", "    Ready:"):                                              "oom c",
	} {
		r := open(t, fragment)
		if p := r.Pods[0]; len(r.Pods) != 1 || r.first() != "oom" || p.Name.Name+" "+r.Problems[0].Container != want {
			t.Errorf("got %q and %s, want %s, from\n%s", r.names(), r.first(), want, fragment)
		}
	}
}

func TestEveryCutOfADescriptionOpensOrSaysWhy(t *testing.T) {
	lines := strings.SplitAfter(description("init-sequence"), "\n")
	for cut := range lines {
		for _, part := range [][]string{lines[:cut], lines[cut:]} {
			r := replayText(strings.Join(part, ""))
			if r.err != nil && !strings.Contains(r.err.Error(), "kubectl get pod") || r.err == nil && r.first() != "none" {
				t.Errorf("a healthy pod cut at line %d of %d (%d kept): %s, %v", cut, len(lines), len(part), r.first(), r.err)
			}
		}
	}
}

func TestObjectsWithoutTheirPodsStillSayWhatIsWrong(t *testing.T) {
	lostNode := regexp.MustCompile(`(?m)^(  Ready +)True `).ReplaceAllString(description("node-1"), "${1}Unknown ")
	for text, want := range map[string]string{
		description("no-account-"):   "create-refused service-account deployment/no-account",
		description("no-account\n"):  "create-refused deployment/no-account",
		description("job-retries\n"): "job-failed job/job-retries",
		description("data-db-0"):     "claim-unbound",
		description("node-1"):        "none",
		lostNode:                     "node-not-ready",
	} {
		if got := open(t, text).first(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestADescribedDeletionIsDatedByItsAge(t *testing.T) {
	terminating := func(lasts string) replayed {
		status := "Status: Terminating (lasts " + lasts + ")\nTermination Grace Period: 30s"
		return open(t, regexp.MustCompile(`Status: +Running`).ReplaceAllString(description("gated"), status))
	}
	if r := terminating("45s"); r.first() != "deletion-stuck" || r.Now.Sub(r.Pods[0].DeleteAsked) != 75*time.Second {
		t.Errorf("got %s, asked %s ago", r.first(), r.Now.Sub(r.Pods[0].DeleteAsked))
	}
	if r := terminating("<invalid>"); r.first() == "deletion-stuck" || r.Pods[0].DeleteAsked.IsZero() {
		t.Errorf("within its grace period: got %s, asked at %v", r.first(), r.Pods[0].DeleteAsked)
	}
}

func TestWhatADescriptionLacksStaysUnknown(t *testing.T) {
	p := open(t, description("init-sequence")).Pods[0]
	if _, known := p.TimeToReady(); known || !p.CreationTime().IsZero() || len(p.Startup(p.Seen)) > 0 || p.Object.UID != "" {
		t.Errorf("got creation %v, start-up %v, UID %q", p.CreationTime(), p.Startup(p.Seen), p.Object.UID)
	}
	if r := open(t, description("elsewhere")); !timeline.IsUndated(r.Now) {
		t.Errorf("a pod that never started was dated %v", r.Now)
	}
}

func TestWhatGrepLeavesInventsNothing(t *testing.T) {
	exact := open(t, sample("catalogue.json.gz"))
	for _, name := range []string{"mixed", "init-once", "init-retry", "init-sequence", "image-pull", "missing-config", "oom", "never"} {
		whole, want := description(name), exact.Findings(exact.pod(name))
		only := func(pattern string) string {
			return strings.Join(regexp.MustCompile(`(?m)^.*(`+pattern+`).*\n`).FindAllString(whole, -1), "")
		}
		_, containers, _ := strings.Cut(whole, "    State:")
		for form, text := range map[string]string{
			"some keys": only(`^Name:|State:|Reason:|Exit Code:|Restart Count`), "from a state on": "State:" + containers,
			"no indentation": regexp.MustCompile(`(?m)^ +`).ReplaceAllString(whole, ""), "quoted": "> " + strings.ReplaceAll(whole, "\n", "\n> "),
		} {
			r := open(t, text)
			got := r.Findings(r.Pods[0])
			// Without its events, a missing ConfigMap is only a container that cannot be created.
			isTheSame := len(got) == len(want) && (len(got) == 0 || got[0].Code == want[0].Code || got[0].Code.Blocks() && want[0].Code.Blocks())
			isCut := form == "some keys" || form == "from a state on"
			inventsNoLimit := len(got) > 0 && strings.Contains(got[0].Summary, "no limit")
			if len(r.Pods) != 1 || !isTheSame || r.Pods[0].Lacks(evidence.Counts) != isCut || inventsNoLimit {
				t.Errorf("%s, %s: got %q of %q, want %q", name, form, r.codes(r.Pods[0]), r.names(), exact.codes(exact.pod(name)))
			}
		}
	}
}

func TestAProbesKillsOutlastTheirEvents(t *testing.T) {
	whole := description("startup-probe")
	// The kubelet's rate limit has dropped all but the first two.
	early := regexp.MustCompile(`(?m)^(.*Killing +)\S+ \(x\d+ over (\S+)\)`).ReplaceAllString(whole, "${1}${2} (x2 over ${2})")
	if r := open(t, early); early == whole || r.first() != open(t, whole).first() || r.Problems[0].Code != "probe-kill" {
		t.Errorf("got %s", r.first())
	}
	if r := open(t, regexp.MustCompile(`delay=\d+s`).ReplaceAllString(early, "delay=600s")); r.Problems[0].Code == "probe-kill" {
		t.Errorf("a probe that had yet to try: %s", r.Problems[0].Summary)
	}
}
