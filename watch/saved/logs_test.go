package saved

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"podtimeline/watch/timeline"
)

func logsOf(c *timeline.Container) (text string) {
	for _, r := range c.Runs.From(0) {
		text += fmt.Sprint(r.Number, ":")
		for _, line := range r.Log.Lines {
			text += line.Text
		}
		text += " "
	}
	for _, line := range c.LaterLog {
		text += line.Text
	}
	return strings.TrimSpace(text)
}

func TestALogJoinsItsContainerInEveryLayout(t *testing.T) {
	for _, name := range []string{
		"sidecar_proxy.log", "sidecar_proxy.txt", "sidecar_proxy-previous.log", "logs/sidecar/proxy.log", "proxy.log",
		"cluster-resources/pods/logs/catalogue/sidecar/proxy-previous.log",
		"image/namespaces/catalogue/pods/sidecar/proxy/proxy/logs/current.log",
		"var/log/pods/catalogue_sidecar_0123/proxy/3.log", "sidecar_catalogue_proxy-" + strings.Repeat("0a", 32) + ".log",
	} {
		r := files{"describe.txt": description("sidecar"), name: "FATAL lost upstream\n"}.replay(t).clean(t)
		if p := r.Problems[0]; p.FatalLine != "FATAL lost upstream" || p.Container != "proxy" {
			t.Errorf("%s: got %+v", name, p)
		}
	}
	session := "$ kubectl logs -n catalogue sidecar -c proxy -p\nFATAL lost upstream\n$ kubectl describe pod sidecar\n" + description(
		"sidecar",
	)
	if p := open(t, session).Problems[0]; p.FatalLine != "FATAL lost upstream" {
		t.Errorf("a pasted session: got %+v", p)
	}
}

func TestALogWithoutAContainersNameIsTheDefaultOnes(t *testing.T) {
	r := files{"describe.txt": description("mixed"), "mixed.log": "hello\n"}.replay(t).clean(t)
	if first := r.Pods[0].Containers[0]; !strings.Contains(logsOf(first), "hello") || !r.says("taken for "+first.Name) {
		t.Errorf("got %q, %q", logsOf(first), r.Notes)
	}
}

func TestLinesGoToTheRunThatTheirTimesFallIn(t *testing.T) {
	audit := sample("incident/audit.log.gz")
	pod := open(t, audit).Problems[0].Pods[0]
	runs := &pod.Container("app").Runs
	for name, layout := range map[string]string{
		"the kubelet's": "2006-01-02T15:04:05.000000000Z07:00 ", "a space and no colon": "2006-01-02 15:04:05.000000000-0700 ",
		"a node's file": "2006-01-02T15:04:05.000000000Z07:00 stdout F ",
	} {
		line := func(at time.Time, text string) string {
			return at.In(time.FixedZone("", 8*3600)).Format(layout) + text + "\n"
		}
		var log []string
		for _, r := range runs.From(0) {
			log = append(log, line(r.Started.Add(999*time.Millisecond), fmt.Sprint("of", r.Number)))
		}
		log = append(log, line(runs.Last().Finished.Add(time.Minute), "afterwards"))
		r := files{"audit.log": audit, pod.Name.Name + ".log": strings.Join(log, "")}.replay(t).clean(t)
		if got := logsOf(r.Latest(pod.Name).Container("app")); got != "0:of0 1:of1 2:of2 afterwards" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestALaterRunsLineIsQuotedAsOne(t *testing.T) {
	state := description("crash")
	later := open(t, state).Now.Add(time.Hour).Format("2006-01-02T15:04:05.000000000Z") + " FATAL no database\n"
	r := files{"describe.txt": state, "crash.log": later}.replay(t).clean(t)
	if p := r.Problems[0]; p.FatalLine != "FATAL no database" || !strings.Contains(p.Next.Advice, "later run") ||
		r.Pods[0].Containers[0].LastEnded().Log.Read {
		t.Errorf("got %+v", p)
	}
	earlier := "2020-01-01T00:00:00.000000000Z FATAL long ago\n"
	if r := (files{"describe.txt": state, "crash.log": earlier}).replay(
		t,
	); r.Problems[0].FatalLine != "" ||
		!r.says("1 line from earlier runs") {
		t.Errorf("got %+v, %q", r.Problems[0], r.warnings)
	}
}

func TestCurrentAndPreviousLogsGoToTheirOwnRuns(t *testing.T) {
	// A description gives no ID for the run before the latest.
	state := description("backoff-reset")
	r := files{"d.txt": state, "backoff-reset.log": "now\n", "backoff-reset-previous.log": "before\n"}.replay(t).clean(t)
	if got := logsOf(r.Pods[0].Containers[0]); got != "2:before 3:now" {
		t.Errorf("got %q", got)
	}
	r = files{"d.txt": state, "backoff-reset.log": "unable to retrieve container logs for containerd://1\n"}.replay(t).clean(t)
	if log := r.Pods[0].Containers[0].Runs.Last().Log; log.Lost == "" || len(log.Lines) > 0 {
		t.Errorf("the kubelet's error became %+v", log)
	}
}

func TestALogThatHoldsAPodIsStillALog(t *testing.T) {
	log := "starting\n" + description("oom") + "FATAL boom\n"
	if r := (files{"describe.log": description("crash"), "crash.log": log}).replay(t).clean(t); len(r.Pods) != 1 {
		t.Errorf("got %q", r.names())
	}
}

func TestPrefixedLinesGoToTheContainersThatTheyName(t *testing.T) {
	const log = "[pod/sidecar/app] serving\n[pod/sidecar/proxy] FATAL lost upstream\n"
	p := files{"d.txt": description("sidecar"), "sidecar.log.gz": gzipped(log)}.replay(t).clean(t).Pods[0]
	if app, proxy := logsOf(p.Container("app")), logsOf(p.Container("proxy")); app != "0:serving" || !strings.HasSuffix(proxy, "upstream") {
		t.Errorf("got %q and %q", app, proxy)
	}
}

func TestALogThatIsNotKnownToBeAContainersIsNamedAndLeftOut(t *testing.T) {
	for name, text := range map[string]string{
		"crash/istio-proxy.log": "FATAL envoy died\n", "paste.md": "$ kubectl logs crash --all-containers\nFATAL whose\n",
	} {
		if r := (files{"d.txt": description("crash"), name: text}).replay(t); r.Problems[0].FatalLine != "" || !r.says("Nothing says which") {
			t.Errorf("%s: got %q, %q", name, r.Problems[0].FatalLine, r.warnings)
		}
	}
}
