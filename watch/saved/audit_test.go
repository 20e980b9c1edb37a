package saved

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"podtimeline/watch/diagnose"
	"podtimeline/watch/timeline"
)

// hasEveryRun compares with containerd's own record.
func (r replayed) hasEveryRun(t *testing.T, record string) {
	t.Helper()
	runs := 0
	for line := range strings.Lines(record) {
		var want struct {
			Namespace, Pod, Container, ID string
			Attempt                       int
			Started                       time.Time
			ExitCode                      *int32
		}
		must(0, json.Unmarshal([]byte(line), &want))
		c := r.Latest(types.NamespacedName{Namespace: want.Namespace, Name: want.Pod}).Container(want.Container)
		got := c.Runs.At(c.RunWithID("containerd://" + want.ID))
		if runs++; got == nil || got.Number != want.Attempt || want.Started.Sub(got.Started).Abs() > 1100*time.Millisecond ||
			want.ExitCode != nil && got.ExitCode != *want.ExitCode {
			t.Errorf("got %+v, want %s", got, line)
		}
	}
	if runs < 15 {
		t.Errorf("the record has only %d runs", runs)
	}
}

// edited returns the incident's audit log with each entry changed, or dropped.
func edited(change func(entry map[string]any) (keep bool)) string {
	var text strings.Builder
	for line := range strings.Lines(sample("incident/audit.log.gz")) {
		var entry map[string]any
		if must(0, json.Unmarshal([]byte(line), &entry)); change(entry) {
			must(0, json.NewEncoder(&text).Encode(entry))
		}
	}
	return text.String()
}

func (r replayed) acts() (all []string) {
	for _, a := range r.Acts.From(0) {
		name, _, _ := strings.Cut(a.Object(), "-")
		all = append(all, fmt.Sprint(name, " ", a.Verb, " ", a.Agent))
	}
	return all
}

func TestEveryFormOfTheIncidentGivesItsFirstProblem(t *testing.T) {
	const fatal = "FATAL cannot resolve the database"
	for name, line := range map[string]string{
		"objects.json.gz": "", "describe.txt": "", "audit.log.gz": "", "dump.txt.gz": fatal, "dump.tar.xz": fatal, "": fatal,
	} {
		r := replayPaths(t, Choice{}, data+"incident/"+name).clean(t)
		p := r.Problems[0]
		if r.first() != "crash-loop deployment/web" || len(r.Problems) != 1 || p.Revision.Number != 2 || len(p.Pods) != 2 ||
			p.FatalLine != line ||
			p.Changed.Changes[0].Field != "containers[app].env[DB_URL]" {
			t.Errorf("%s: got %+v", name, r.Problems)
		}
	}
}

func TestAnAuditLogGivesEveryRunAndWhoDidWhat(t *testing.T) {
	want := []string{
		"deployment/web created kubectl", "deployment/web changed kubectl", "pod/web deleted replicaset-controller",
		"pod/web deleted kubectl", "pod/cache evicted kubectl",
	}
	for _, folder := range []string{"incident/", "with-events/"} {
		r := open(t, sample(folder+"audit.log.gz"))
		r.hasEveryRun(t, sample(folder+"runs.jsonl"))
		cache := r.pod("cache")
		if !slices.Equal(r.acts(), want) || !cache.Deleted() || cache.EndedBy.Verb != timeline.VerbEvicted ||
			r.Problems[0].Revision.By() != "admin (kubectl)" {
			t.Errorf("%s: got %q", folder, r.acts())
		}
		if hasEvents := len(cache.Events) > 1; hasEvents != (folder == "with-events/") || hasEvents == r.says("no events") {
			t.Errorf("%s: got %d events, and notes %q", folder, len(cache.Events), r.Notes)
		}
	}
}

func TestEveryRunIsFoundInLessThanAWholeLog(t *testing.T) {
	whole := sample("incident/audit.log.gz")
	lines := slices.Collect(strings.Lines(whole))
	var odd, even string
	for i := 0; i+1 < len(lines); i += 2 {
		even, odd = even+lines[i], odd+lines[i+1]
	}
	reversed := slices.Clone(lines)
	slices.Reverse(reversed)
	for name, f := range map[string]files{
		"without responses": {"a": edited(func(e map[string]any) bool { delete(e, "responseObject"); return true })},
		"only statuses":     {"a": edited(func(e map[string]any) bool { return strings.Contains(e["requestURI"].(string), "/status") })},
		"from two servers":  {"a.log": odd, "b.log": even},
		"given twice":       {"a.log": whole, "b.log": whole},
		"cut at its start":  {"audit.log": "end of a line\n" + whole, "README": ""},
		"rotated":           {"audit.log": strings.Join(lines[len(lines)/2:], ""), "old.log.gz": gzipped(strings.Join(lines[:len(lines)/2], ""))},
		"a reversed array":  {"a.json": "[\n" + strings.Join(reversed, ",") + "]"},
		"in an archive":     {"a.zip": zipped(files{"audit.log": whole})},
	} {
		t.Run(name, func(t *testing.T) {
			r := f.replay(t).clean(t)
			r.hasEveryRun(t, sample("incident/runs.jsonl"))
			if len(r.Pods) != 6 || r.Acts.Len() > 5 || len(r.Problems) == 0 || r.Problems[0].Code != diagnose.CrashLoop {
				t.Errorf("got %s of %q", r.first(), r.names())
			}
		})
	}
}

func TestOnlyWhatTookEffectCounts(t *testing.T) {
	isAnEviction := func(e map[string]any) bool { return strings.HasSuffix(e["requestURI"].(string), "/eviction") }
	for name, change := range map[string]func(map[string]any){
		"refused":   func(e map[string]any) { e["responseStatus"] = map[string]int{"code": 429} },
		"a dry run": func(e map[string]any) { e["requestURI"] = e["requestURI"].(string) + "?dryRun=All" },
		"in its body": func(e map[string]any) {
			e["requestObject"] = map[string]any{"deleteOptions": map[string]any{"dryRun": []string{"All"}}}
		},
		"received": func(e map[string]any) { e["stage"] = "RequestReceived" },
	} {
		r := open(t, edited(func(e map[string]any) bool {
			if isAnEviction(e) {
				change(e)
			}
			return true
		}))
		if act := r.pod("cache").EndedBy; act != nil {
			t.Errorf("%s: got %+v", name, act)
		}
	}
}

func TestALogWithoutBodiesSaysWhichPolicyItNeeds(t *testing.T) {
	bodiless := func(e map[string]any) bool {
		delete(e, "requestObject")
		delete(e, "responseObject")
		return true
	}
	r := open(t, edited(bodiless))
	if !r.says("level Request for pods/status") || len(r.Pods) != 3 || r.pod("cache").EndedBy == nil || r.first() != "none" {
		t.Errorf("got %s of %q, and notes %q", r.first(), r.names(), r.Notes)
	}
	onlyReads := replayText(edited(func(e map[string]any) bool { return e["verb"] == "get" }))
	if onlyReads.err == nil || !strings.Contains(onlyReads.err.Error(), "level Request for pods/status") {
		t.Errorf("got %v", onlyReads.err)
	}
}

func TestADamagedAuditLogLosesOnlyItsBadLines(t *testing.T) {
	whole := sample("incident/audit.log.gz")
	r := replayText(whole + `{"kind":"Event","auditID":"x","verb":"patch","objectRef":{"resource":"pods","namesp`)
	if r.err != nil || !r.says("damaged: 1 line") {
		t.Fatalf("got %v, %q", r.err, r.warnings)
	}
	r.hasEveryRun(t, sample("incident/runs.jsonl"))
}

func TestAChoiceNarrowsEveryForm(t *testing.T) {
	for _, name := range []string{"objects.json.gz", "describe.txt", "audit.log.gz", "dump.tar.xz", "events.txt"} {
		path := data + "incident/" + name
		all := replayPaths(t, Choice{}, path).clean(t)
		web := slices.DeleteFunc(all.names(), func(name string) bool { return name == "cache" })
		one := all.Problems[0].Pods[0].Name.Name
		choices := map[*Choice][]string{
			{Namespace: "shop"}: all.names(), {Kind: "Deployment", Name: "web"}: web, {Kind: "Pod", Name: one}: {one},
		}
		if hasLabels := name != "events.txt"; hasLabels {
			choices[&Choice{Selector: labels.SelectorFromSet(labels.Set{"app": "web"})}] = web
		}
		for choice, want := range choices {
			r := replayPaths(t, *choice, path).clean(t)
			if !slices.Equal(r.names(), want) || r.first() != all.first() ||
				len(r.Problems[0].Changed.Changes) != len(all.Problems[0].Changed.Changes) {
				t.Errorf("%s, %+v: got %s of %q", name, *choice, r.first(), r.names())
			}
		}
		for choice, want := range map[*Choice]string{
			{Namespace: "shpo"}: "shpo", {Kind: "Deployment", Name: "wbe"}: "deployment/web",
			{Selector: labels.SelectorFromSet(labels.Set{"app": "wbe"})}: "app=wbe",
		} {
			if err := replayPaths(t, *choice, path).err; err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s, %+v: got %v", name, choice, err)
			}
		}
	}
}
