package saved

import (
	"slices"
	"strings"
	"testing"
)

// fuzz checks that any input shows something or says why not, and that what it shows can be explained.
func fuzz(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r := replayText(text)
		if r.err == nil && r.Applied() == 0 {
			t.Error("neither an observation nor an error")
		}
		for _, w := range r.Workloads {
			w.Standing()
		}
		for _, p := range r.Pods {
			r.Findings(p)
			r.Shares(p)
		}
	})
}

func FuzzDescriptions(f *testing.F) {
	var seeds []string
	for name := range strings.SplitSeq("sidecar,last-words,agent\n,db\n,job-retries\n,report\n,no-account-,node-1,data-db", ",") {
		seeds = append(seeds, description(name))
	}
	fuzz(f, seeds...)
}

func FuzzTables(f *testing.F) {
	fuzz(f, sample("incident/events.txt")[:2000], sample("incident/get-events.txt")[:1500], sample("incident/watch.txt")[:2500])
}

func FuzzAuditLogs(f *testing.F) {
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(sample("with-events/audit.log.gz"))), func(line string) bool {
		return !strings.Contains(line, `"name":"cache`) || strings.Contains(line, `"verb":"get"`)
	})
	patches := slices.DeleteFunc(slices.Collect(strings.Lines(sample("incident/audit.log.gz"))), func(line string) bool {
		return !strings.Contains(line, "pods/cache/")
	})
	join := func(lines []string) string { return strings.Join(lines, "") }
	fuzz(f, join(lines[:3]), join(lines[len(lines)-2:]), join(patches[:3]), join(patches[3:]))
}

func FuzzLogs(f *testing.F) {
	state, mark := description("on-failure"), " logs for container c of pod catalogue/on-failure ====\n"
	fuzz(
		f,
		state+"$ kubectl logs on-failure -p\n2026-12-25T18:56:30.000000000Z FATAL\nmore\n",
		state+"==== START"+mark+"x==== END"+mark,
	)
}

func FuzzArchives(f *testing.F) {
	content := files{"pods.txt": "a 0/1 Error 1 5s\n", "a.log": "x\n"}
	fuzz(f, tarred(content, "x"), zipped(content), gzipped(tarred(content)), xzipped(content["pods.txt"]))
}
