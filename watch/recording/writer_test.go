package recording

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/internal/codec"
	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

func TestARecordingIsPrivateAndWrittenAsItGoes(t *testing.T) {
	for _, name := range []string{"plain", "packed.gz"} {
		path := filepath.Join(t.TempDir(), name)
		pod := Pod(Running(0, 0))
		pod.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: "hunter2"}
		pod.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "PASSWORD", Value: "hunter2"}}
		pod.Spec.InitContainers = slices.Clone(pod.Spec.Containers)
		w := must(Create(path, false))
		must(0, w.Write(Seen(1, pod)))

		got, _, err := readAll(string(must(os.ReadFile(path))))
		if err != nil || len(got) != 1 {
			t.Fatalf("before the end: got %d observations, %v", len(got), err)
		}
		if text := got[0].Pod.String(); strings.Contains(text, "hunter2") || !strings.Contains(text, "PASSWORD") ||
			pod.Spec.Containers[0].Env[0].Value != "hunter2" {
			t.Errorf("the value must leave the file, not the pod: %s", text)
		}
		if mode := must(os.Stat(path)).Mode(); mode != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("got mode %v", mode)
		}
		must(0, w.End(At(2)))
	}
}

func TestAFileIsReplacedOnlyWhenAsked(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes")
	must(0, os.WriteFile(path, []byte("mine"), 0o644))
	if _, err := Create(path, false); !errors.Is(err, fs.ErrExist) || string(must(os.ReadFile(path))) != "mine" {
		t.Errorf("got %v", err)
	}
	must(0, must(Create(path, true)).Abandon())
	if files := must(os.ReadDir(filepath.Dir(path))); len(files) != 1 || string(must(os.ReadFile(path))) != "mine" {
		t.Errorf("a recording that never began left %v", files)
	}
	must(0, must(Create(path, true)).End(At(1)))
	if text := string(must(os.ReadFile(path))); !strings.Contains(text, "END") || strings.Contains(text, "mine") {
		t.Errorf("got %q", text)
	}
}

func tapeOf(runs int) *Tape {
	var tape Tape
	for o := range CrashLoop(runs) {
		must(tape.Add(o))
	}
	return &tape
}

func TestSeekingGivesWhatFoldingUpToThereDoes(t *testing.T) {
	all, tape := slices.Collect(CrashLoop(300)), tapeOf(300)
	var got *timeline.Timeline
	for _, second := range []int{0, 50000, 50001, 20, 91000, 305, 70000} {
		got = must(tape.Seek(got, At(second)))
		want := Fold(slices.DeleteFunc(slices.Clone(all), func(o timeline.Observation) bool { return o.At.After(At(second)) })...)
		a, b := &got.Pods[0].Containers[0].Runs, &want.Pods[0].Containers[0].Runs
		if a.Len() != b.Len() || !reflect.DeepEqual(a.Last(), b.Last()) || !got.Now.Equal(At(second)) {
			t.Errorf("at %d s: got %d runs, want %d", second, a.Len(), b.Len())
		}
	}
}

func TestASnapshotSavesEverythingSoFar(t *testing.T) {
	tape, path := tapeOf(300), filepath.Join(t.TempDir(), "saved")
	save := tape.Journal.Snapshot(At(100000))
	must(tape.Add(Seen(100001, Pod(Running(300, 100001)))))
	must(0, save(path))
	got, warnings, err := readAll(string(must(os.ReadFile(path))))
	if err != nil || len(warnings) > 0 || len(got) != 300*5+1 || got[len(got)-1].Type != timeline.Ended {
		t.Errorf("got %d observations, %q, %v", len(got), warnings, err)
	}
}

func TestATrimmedJournalStillSavesItsPod(t *testing.T) {
	j := Journal{Limit: 1}
	must(0, j.Add(Seen(0, Pod(Running(0, 0)))))
	must(0, j.Add(Log(1, 0, strings.Repeat("x", blockBytes))))
	must(0, j.Add(Log(2, 0, strings.Repeat("x", blockBytes))))
	path := filepath.Join(t.TempDir(), "saved")
	must(0, j.Snapshot(At(3))(path))
	observations, _, err := readAll(string(must(os.ReadFile(path))))
	if tl := Fold(observations...); err != nil || len(tl.Pods) != 1 || len(tl.Notes) != 1 {
		t.Errorf("got %d pods, notes %q, %v", len(tl.Pods), tl.Notes, err)
	}
}

func BenchmarkSeek(b *testing.B) {
	tape, second := tapeOf(20000), 0
	for b.Loop() {
		second = (second + 2654435) % (20000 * 305)
		must(tape.Seek(nil, At(second)))
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

// A short block reaches its writer only when the compressor is closed.
func TestAnErrorFromClosingAJournalsBlockIsReturned(t *testing.T) {
	var j Journal
	must(0, j.Add(Log(1, 0, "short")))
	if err := j.compressOpen(fullDisk{}); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v", err)
	}
}

func TestACopyKeepsTheLinesOfALaterRelease(t *testing.T) {
	const unknown = `{"at":"2026-03-10T09:00:02Z","type":"SAMPLE","memory":{"bytes":7},"text":["not a string"],"node":{"name":"n"}}` + "\n" +
		`{"at":"2026-03-10T09:00:03Z","type":"ADDED","object":{"kind":"Deployment","spec":{"replicas":2},"status":{"conditions":7}}}` + "\n"
	original := string(must(codec.Encode(Seen(1, Pod(Running(0, 0)))))) + unknown
	observations, warnings, err := readAll(original)
	var copied strings.Builder
	for _, o := range observations {
		copied.Write(must(codec.Encode(o)))
	}
	if err != nil || len(warnings) > 0 || copied.String() != original || observations[1].Node != nil {
		t.Errorf("got %q, %v and\n%s", warnings, err, &copied)
	}
}

func TestADamagedCompressedRecordingOpensUpToTheDamage(t *testing.T) {
	path := filepath.Join(t.TempDir(), "r.gz")
	w := must(Create(path, false))
	var sizes []int
	for o := range CrashLoop(40) {
		must(0, w.Write(o))
		sizes = append(sizes, int(must(os.Stat(path)).Size()))
	}
	must(0, w.End(At(100000)))
	for whole := 1; whole < len(sizes); whole += 7 {
		data := must(os.ReadFile(path))
		copy(data[sizes[whole-1]+whole%5:], "damage in the middle")
		if got, warnings, err := readAll(string(data)); err != nil || len(got) < whole || len(warnings) != 1 {
			t.Errorf("after line %d: got %d observations, %q, %v", whole, len(got), warnings, err)
		}
	}
}
