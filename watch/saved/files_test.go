package saved

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulikunitz/xz"

	"podtimeline/watch/timeline"
)

func packed(text string, pack func(io.Writer) io.WriteCloser) string {
	var out bytes.Buffer
	w := pack(&out)
	must(io.WriteString(w, text))
	must(0, w.Close())
	return out.String()
}

func gzipped(text string) string {
	return packed(text, func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })
}

func xzipped(text string) string {
	return packed(text, func(w io.Writer) io.WriteCloser { return must(xz.NewWriter(w)) })
}

func tarred(f files, links ...string) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		must(0, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(f[name]))}))
		must(io.WriteString(w, f[name]))
	}
	for _, target := range links {
		must(0, w.WriteHeader(&tar.Header{Name: "link.json", Typeflag: tar.TypeSymlink, Linkname: target}))
	}
	must(0, w.Close())
	return out.String()
}

func zipped(f files) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		must(io.WriteString(must(w.Create(name)), f[name]))
	}
	must(0, w.Close())
	return out.String()
}

func TestEveryArchiveReadsAsItsFolderDoes(t *testing.T) {
	content := files{"a/pod.txt": description("crash"), "a/crash.log": "FATAL boom\n", "README": "What I saved.\n"}
	want := content.replay(t).clean(t)
	if want.Problems[0].FatalLine != "FATAL boom" || !want.says("README") {
		t.Fatalf("got %+v, %q", want.Problems, want.Notes)
	}
	for name, archive := range map[string]string{
		"tar": tarred(content), "tar.gz": gzipped(tarred(content)), "tar.xz": xzipped(tarred(content)), "zip": zipped(content),
		"nested":         zipped(files{"inner.tgz": gzipped(tarred(content))}),
		"packed entries": tarred(files{"pod.txt.xz": xzipped(content["a/pod.txt"]), "crash.log.gz": gzipped(content["a/crash.log"])}),
	} {
		named := replayPaths(t, Choice{}, filepath.Join(files{"f": archive}.write(t), "f")).clean(t)
		for _, got := range []replayed{open(t, archive), named} {
			if got.account(got.Pods[0]) != want.account(want.Pods[0]) {
				t.Errorf("%s: got %s", name, got.account(got.Pods[0]))
			}
		}
	}
}

func TestOneBadFileIsAWarningThatNamesIt(t *testing.T) {
	archive := gzipped(tarred(files{"x": strings.Repeat(sample("incident/describe.txt"), 4)}))
	for name, text := range map[string]string{
		"cut.json": `{"kind":"Pod","status":{"phase":`, "wrong.json": `{"kind":"Pod","status":{"phase":3}}`, "bad.yaml": "kind: Pod\n  bad: [",
		"cut.tgz": archive[:40], "header.gz": "\x1f\x8bxx", "bad.zip": "PK\x03\x04xxxx", "stranger.log": "hello\n",
		"newer.jsonl": `{"at":"2026-01-01T00:00:00Z","type":"HEADER","version":2}`,
	} {
		r := files{"good.txt": description("crash"), name: text}.replay(t)
		if r.err != nil || r.first() != "crash-loop" || len(r.warnings) != 1 || !strings.Contains(r.warnings[0], name) {
			t.Errorf("%s: got %v, %q", name, r.err, r.warnings)
		}
	}
	r := replayPaths(t, Choice{}, data+"incident/describe.txt", "absent.txt", data+"kinds.yaml")
	if r.err != nil || len(r.warnings) != 2 || !r.says("absent.txt") || !r.says("kinds.yaml") {
		t.Errorf("got %v, %q", r.err, r.warnings)
	}
}

func TestLinksAreNotFollowed(t *testing.T) {
	outside := must(filepath.Abs(data + "incident/describe.txt"))
	folder := files{"pod.txt": description("crash"), "a.tar": tarred(nil, outside)}.write(t)
	for name, target := range map[string]string{"file.txt": outside, "folder": filepath.Dir(outside)} {
		if err := os.Symlink(target, filepath.Join(folder, name)); err != nil {
			t.Skip(err)
		}
	}
	if r := replayPaths(t, Choice{}, folder).clean(t); len(r.Pods) != 1 || !r.says("link.json, file.txt, folder") {
		t.Errorf("got %q, %q", r.names(), r.Notes)
	}
}

func TestNothingOfASecretComesOut(t *testing.T) {
	const secret = `{"kind":"Secret","metadata":{"name":"crash"},"data":{"p":"aHVudGVyMg=="},"stringData":{"q":"hunter2"}}`
	input := files{
		"pod.txt": description("crash"), "crash/env.txt": "PASSWORD=hunter2\n",
		"session.md":         "me@box:~$ kubectl logs crash\nstarted\nme@box:~$ cat password\nhunter2\n",
		"secrets/crash.json": secret, "secrets.yaml": "apiVersion: v1\nkind: Secret\ndata: {[hunter2]: x}\n",
		"kindless.json": `{"items":[` + strings.Replace(secret, `"kind":"Secret",`, "", 1) + `]}`,
		"audit.log": `{"auditID":"1","stage":"ResponseComplete","verb":"create","objectRef":{"resource":"secrets","name":"s"},` +
			`"responseStatus":{"code":201},"responseObject":` + secret + `,"stageTimestamp":"2026-01-01T00:00:00Z"}`,
	}
	var all strings.Builder
	warnings, err := Input{Paths: []string{input.write(t)}}.Read(t.Context(), func(o timeline.Observation) bool {
		fmt.Fprintf(&all, "%v %v %v %v %v", o.Pod, o.Object, o.Log, o.Act, o.Text)
		return true
	})
	if text := fmt.Sprint(warnings, &all); err != nil || strings.Contains(text, "hunter2") || strings.Contains(text, "aHVudGVyMg") {
		t.Errorf("got %v, %s", err, text)
	}
}

func TestFilesAreMergedByTimeWhateverTheirNames(t *testing.T) {
	trace := slices.Collect(strings.Lines(string(must(os.ReadFile("../../testdata/traces/v1.34/crash.jsonl")))))
	whole, cut := open(t, strings.Join(trace, "")), len(trace)/2
	r := files{"b.jsonl": strings.Join(trace[:cut-4], ""), "a.jsonl": strings.Join(trace[cut:], "")}.replay(t).clean(t)
	if len(r.Gaps) != 1 || r.Down() != nil || !r.Start.Equal(whole.Start) || r.Pods[0].Columns != whole.Pods[0].Columns {
		t.Errorf("two recordings: got gaps %v from %v, and %+v", r.Gaps, r.Start, r.Pods[0].Columns)
	}

	snapshots := files{}
	for i, line := range trace {
		_, object, isAPod := strings.Cut(line, `"object":`)
		if isAPod && strings.Contains(line, "containerStatuses") && strings.Contains(line, "CrashLoopBackOff") {
			snapshots[fmt.Sprint(len(trace)-i, ".json")] = "{" + `"object":` + object
		}
	}
	r = snapshots.replay(t).clean(t)
	if got, want := r.Pods[0].Containers[0].Runs.Len(), len(snapshots); got != want || want < 4 {
		t.Errorf("%d snapshots: got %d runs", want, got)
	}
}

func TestTwoFormsOfOneMomentAreOnePod(t *testing.T) {
	exact := open(t, sample("incident/objects.json.gz"))
	both := replayPaths(
		t,
		Choice{},
		data+"incident/describe.txt",
		data+"incident/objects.json.gz",
		data+"incident/events.txt",
		data+"incident/pods.txt",
	)
	for _, p := range exact.Pods {
		if got := both.Latest(p.Name); len(both.Pods) != len(exact.Pods) || got.Origin != "" || len(got.Events) != len(p.Events) {
			t.Errorf("%s of %d pods: from %q, with %d events of %d", p.Name, len(both.Pods), got.Origin, len(got.Events), len(p.Events))
		}
	}
}

func TestAFencedManifestIsThePlainOne(t *testing.T) {
	const plain = "kind: Pod\nmetadata:\n  creationTimestamp: \"2026-01-02T03:04:05+00:00\"\nspec:\n  x: |\n    ```\n"
	looseTime := strings.NewReplacer("2T", "2 ", "+00:", "+00").Replace(plain)
	for _, text := range []string{plain, "\ufeffTry:\n```yaml\n" + plain + "```\n", looseTime} {
		if got := string(must(Manifest([]byte(text)))); got != plain {
			t.Errorf("got %q", got)
		}
	}
}

func TestAPodThatALaterFileLacksIsNoProblemNow(t *testing.T) {
	healthy := description("init-sequence")
	later := strings.ReplaceAll(healthy, " 2026 ", " 2027 ")
	r := files{"before/pods.txt": description("crash") + healthy, "after/pods.txt": later}.replay(t).clean(t)
	if r.first() != "none" || !r.pod("crash").Left || len(r.Gaps) != 1 || r.Down() != nil {
		t.Errorf("got %s, gaps %v", r.first(), r.Gaps)
	}
}
