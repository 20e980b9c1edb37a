package saved

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"podtimeline/watch/diagnose"
	"podtimeline/watch/evidence"
	"podtimeline/watch/timeline"
)

// itemsOf returns a list with only the items of one kind.
func itemsOf(list, kind string) string {
	var all struct{ Items []map[string]any }
	must(0, json.Unmarshal([]byte(list), &all))
	items := slices.DeleteFunc(all.Items, func(item map[string]any) bool { return item["kind"] != kind })
	return string(must(json.Marshal(map[string]any{"kind": "List", "items": items})))
}

func TestEventsAloneNameTheIncidentInEveryForm(t *testing.T) {
	asJSON, table := itemsOf(sample("incident/objects.json.gz"), "Event"), sample("incident/get-events.txt")
	_, rows, _ := strings.Cut(table, "\n")
	replace := func(pattern, with string) string {
		return regexp.MustCompile(`(?m)`+pattern).ReplaceAllString(rows, with)
	}
	for form, text := range map[string]string{
		"JSON": asJSON, "YAML": string(must(yaml.JSONToYAML([]byte(asJSON)))),
		"get events": table, "events": sample("incident/events.txt"), "no header": rows,
		"-A": replace(`^(\S)`, "shop   $1"), "single spaces": replace(` {2,}`, " "),
		"-o wide": replace(`^(\S+)( +\S+ +\S+ +\S+) +(.*)$`, "$1$2   kubelet, node-1   $3   $1   1   x.17a0"),
		"before 1.13": regexp.MustCompile(`\t(pod|replicaset|deployment)\t`).ReplaceAllStringFunc(
			replace(`^(\S+) +(\S+) +(\S+) +(\w+)/(\S+) +`, "$1 $1 1 $5.15f0000000000000\t$4\t$2 $3 kubelet, node-1  "),
			func(kind string) string { return " " + strings.ToUpper(kind[1:2]) + kind[2:] }),
	} {
		r := open(t, text)
		if r.first() != "crash-loop deployment/web" || len(r.Problems) != 1 || len(r.Pods) != 6 || !r.says("kubectl describe") {
			t.Errorf("%s: got %s of %d, pods %q, notes %q", form, r.first(), len(r.Problems), r.names(), r.Notes)
		}
		if p := r.pod("cache"); !p.Lacks(evidence.Columns) || p.Containers[0].Runs.Len() > 0 || p.DeleteAsked.IsZero() {
			t.Errorf("%s: the evicted pod has %+v, and was deleted at %v", form, p.Columns, p.DeleteAsked)
		}
	}
}

func TestAPodsEventsAloneNeverContradictItsStatus(t *testing.T) {
	exact, events := open(t, sample("catalogue.json.gz")), open(t, itemsOf(sample("catalogue.json.gz"), "Event"))
	// Events say that a container keeps ending, and not how.
	loops := []diagnose.Code{diagnose.CrashLoop, "oom", "exit-0-loop", "init-failing", "start-error"}
	agreed := 0
	for _, p := range exact.Pods {
		got, want := events.Findings(events.Latest(p.Name)), exact.Findings(p)
		switch {
		case len(got) == 0:
		case len(want) == 0:
			if hadNoTrouble := p.Containers[0].Restarts == 0 && p.Name.Name != "readiness"; hadNoTrouble { // no event tells of a recovery
				t.Errorf("%s is well, and its events say: %s", p.Name, got[0].Summary)
			}
		case got[0].Code == want[0].Code, got[0].Code == diagnose.CrashLoop && slices.Contains(loops, want[0].Code):
			agreed++
		case !got[0].DetailVaries || !want[0].DetailVaries: // as it does of a probe
			t.Errorf("%s: got %s, want %s", p.Name, got[0].Code, want[0].Code)
		}
	}
	if agreed < 18 || events.first() != "create-refused service-account deployment/no-account" {
		t.Errorf("%d pods agree, and the first problem is %s", agreed, events.first())
	}
}

func TestRowsWithoutANameJoinTheOnlyPod(t *testing.T) {
	state, rows, _ := strings.Cut(description("missing-config"), "Events:")
	rows = regexp.MustCompile(`(?m)^.*(Scheduled|Type|----).*\n`).ReplaceAllString(rows, "")
	if r := open(t, rows); r.first() != "missing-config configmap" || r.Pods[0].Name.Name != timeline.Unnamed || !timeline.IsUndated(r.Now) {
		t.Errorf("alone: got %s of %q at %v", r.first(), r.names(), r.Now)
	}
	if r := (files{"pod.txt": state, "events.txt": rows}).replay(t).clean(t); r.first() != "missing-config configmap" || len(r.Pods) != 1 {
		t.Errorf("with its pod: got %s of %q", r.first(), r.names())
	}
}

func TestATableOfPodsShowsItsColumnsAndAsksForMore(t *testing.T) {
	exact, table := open(t, sample("incident/objects.json.gz")), open(t, sample("incident/pods.txt"))
	for _, p := range exact.Pods {
		if got := table.pod(p.Name.Name); got.Columns != p.Columns || got.Ready() != p.Ready() {
			t.Errorf("got %+v, want %+v", got.Columns, p.Columns)
		}
	}
	if table.first() != "crash-loop" || !strings.Contains(table.Problems[0].Next.Command, "kubectl describe pod web-") {
		t.Errorf("got %+v", table.Problems)
	}
	for row, want := range map[string]string{
		"shop  a  0/1  Init:ImagePullBackOff  0  5m": "image-pull", "a 0/1 Init:Error 3 (4s ago) 1m": "init-failing",
		"a 1/1 Running 412 (8s ago) 3d":     "crash-loop",
		"pod/a 0/1 Completed 4 (3d ago) 3d": "none", "a 1/2 Running 0 3h5m 10.0.0.1 node-1": "not-ready", "a 2/2 Running 7 (3d ago) 1y2d": "none",
	} {
		if got := open(t, row).first(); got != want {
			t.Errorf("%s: got %s, want %s", row, got, want)
		}
	}
}

// The audit log is of the first half minute of the same incident.
func TestAWatchedTableGivesEachSTATUSAtAboutItsTime(t *testing.T) {
	exact, table := open(t, sample("incident/audit.log.gz")), open(t, sample("incident/watch.txt"))
	for _, p := range exact.Pods {
		got := table.pod(p.Name.Name)
		for i, want := range p.Statuses.From(0) {
			change := got.Statuses.At(i)
			if off := change.At.Sub(table.Start) - want.At.Sub(exact.Pods[0].Seen); change.Status != want.Status || off.Abs().Seconds() > 2.5 {
				t.Errorf("%s: got %s, %s off; want %s", p.Name, change.Status, off, want.Status)
			}
		}
		if got.Deleted() != p.Deleted() {
			t.Errorf("%s: deleted is %v", p.Name, got.Deleted())
		}
	}
}

func TestAListWithoutKindsReadsAsOneWithThem(t *testing.T) {
	var list struct{ Items []map[string]any }
	must(0, json.Unmarshal([]byte(sample("catalogue.json.gz")), &list))
	for _, item := range list.Items {
		delete(item, "kind")
		delete(item, "apiVersion")
	}
	kinds := func(r replayed) (all []string) {
		for resource := range r.Resources() {
			all = append(all, resource.Kind+resource.Name.Name)
		}
		for _, p := range r.Pods {
			all = append(all, r.account(p))
		}
		return all
	}
	got, want := open(t, string(must(json.Marshal(map[string]any{"items": list.Items})))), open(t, sample("catalogue.json.gz"))
	if !slices.Equal(kinds(got), kinds(want)) {
		t.Errorf("got %q\nwant %q", kinds(got), kinds(want))
	}
}

func TestEventsOfAnEarlierPodOfTheSameNameRaiseNothing(t *testing.T) {
	const before = "39s Normal Started pod/db-0 Started container db\n38s Warning BackOff pod/db-0 Back-off restarting failed container\n"
	const again = "30s Normal Scheduled pod/db-0 Successfully assigned shop/db-0 to n\n29s Normal Started pod/db-0 Started container db\n"
	if old, now := open(t, before).first(), open(t, before+again).first(); old != "crash-loop" || now != "none" {
		t.Errorf("got %s, and then %s", old, now)
	}
}

func TestAJobsFailureShowsInItsEventsAlone(t *testing.T) {
	r := open(t, itemsOf(sample("catalogue.json.gz"), "Event"))
	if r.Problems[1].Code != "job-failed" || r.Problems[1].Owner != "job/job-retries" {
		t.Errorf("got %+v", r.Problems[1])
	}
}
