//go:build unix

// Package e2e runs the real binary against a real cluster.
//
// PODTIMELINE_E2E_KUBECONFIG names the cluster; without it every test is skipped,
// and the default kubeconfig is never used. Each test works in a namespace of its
// own. They need kubectl and tmux on the PATH.
package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/rand"
)

var (
	kubeconfig = os.Getenv("PODTIMELINE_E2E_KUBECONFIG")
	binary     string
)

func TestMain(m *testing.M) {
	if kubeconfig != "" {
		dir, err := os.MkdirTemp("", "podtimeline-e2e")
		if err != nil {
			log.Fatal(err)
		}
		defer func() { _ = os.RemoveAll(dir) }()
		binary = filepath.Join(dir, "podtimeline")
		if out, err := exec.Command("go", "build", "-o", binary, "podtimeline").CombinedOutput(); err != nil {
			log.Printf("%v\n%s", err, out)
		}
	}
	m.Run()
}

// world is one test's namespace.
type world struct {
	*testing.T
	namespace, dir string
}

func newWorld(t *testing.T) *world {
	t.Helper()
	if kubeconfig == "" {
		t.Skip("set PODTIMELINE_E2E_KUBECONFIG to the kubeconfig of a cluster to test on")
	}
	w := &world{t, "podtimeline-e2e-" + rand.String(5), t.TempDir()}
	w.kubectl("create", "namespace", w.namespace)
	t.Cleanup(func() { w.kubectl("delete", "namespace", w.namespace, "--wait=false") })
	w.eventually("the service account", func() bool { return w.kubectl("get", "serviceaccounts", "-o", "name") != "" })
	return w
}

func parallelWorld(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	return newWorld(t)
}

func (w *world) output(stdin, name string, args ...string) string {
	w.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		w.Fatalf("%s %q: %v\n%s", name, args, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func (w *world) scope() []string { return []string{"--kubeconfig", kubeconfig, "-n", w.namespace} }

func (w *world) kubectl(args ...string) string {
	w.Helper()
	return w.output("", "kubectl", append(w.scope(), args...)...)
}

func (w *world) apply(manifest string) {
	w.Helper()
	w.output(manifest, "kubectl", append(w.scope(), "apply", "-f", "-")...)
}

func (w *world) pods() string { return w.kubectl("get", "pods", "-o", "name") }

func (w *world) write(name, text string) string {
	w.Helper()
	path := filepath.Join(w.dir, name)
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		w.Fatal(err)
	}
	return path
}

func (w *world) eventually(what string, ok func() bool) {
	w.Helper()
	for giveUp := time.Now().Add(3 * time.Minute); !ok(); time.Sleep(300 * time.Millisecond) {
		if time.Now().After(giveUp) {
			w.Fatalf("never saw %s", what)
		}
	}
}

const serve = "trap 'exit 0' TERM; echo serving; while :; do sleep 1; done"

func podSpec(script string) string {
	quoted, _ := json.Marshal(script)
	return `{terminationGracePeriodSeconds: 1, containers: [{name: c, image: "busybox:1.36", command: [sh, -c, ` + string(quoted) + `]}]}`
}

func pod(name string) string {
	return "apiVersion: v1\nkind: Pod\nmetadata: {name: " + name + "}\nspec: " + podSpec(serve) + "\n"
}

// process is a running podtimeline.
type process struct {
	w              *world
	cmd            *exec.Cmd
	stdout, stderr buffer
}

type buffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *buffer) Write(text []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(text)
}

func (b *buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func (w *world) start(args ...string) *process {
	w.Helper()
	p := &process{w: w, cmd: exec.CommandContext(w.Context(), binary, append(w.scope(), args...)...)}
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = w.dir, &p.stdout, &p.stderr
	if err := p.cmd.Start(); err != nil {
		w.Fatal(err)
	}
	w.Cleanup(func() {
		if said := p.stderr.String(); w.Failed() && said != "" {
			w.Logf("%q said: %s", args, said)
		}
	})
	return p
}

func (p *process) prints(text string, times int) *process {
	p.w.Helper()
	p.w.eventually(text, func() bool { return strings.Count(p.stdout.String(), text) >= times })
	return p
}

func (p *process) signal(signal os.Signal) *process {
	p.w.Helper()
	if err := p.cmd.Process.Signal(signal); err != nil {
		p.w.Fatal(err)
	}
	return p
}

// exits waits for the process, and checks its exit code and what it said on standard error.
func (p *process) exits(code int, says ...string) *process {
	p.w.Helper()
	if err := p.cmd.Wait(); err != nil && !errors.As(err, new(*exec.ExitError)) || p.cmd.ProcessState.ExitCode() != code {
		p.w.Fatalf("%q: got %v, want exit code %d\n%s%s", p.cmd.Args, err, code, &p.stdout, &p.stderr)
	}
	p.w.contains(p.stderr.String(), says...)
	return p
}

func (w *world) contains(text string, want ...string) {
	w.Helper()
	for _, part := range want {
		if !strings.Contains(text, part) {
			w.Errorf("want %q in\n%s", part, text)
		}
	}
}

type report struct {
	Pods []struct {
		Name, Status, Ready string
		Deleted             bool
		Containers          []struct {
			RestartCount, UnseenRuns int
			Runs                     []struct {
				ID      string
				Number  int
				Log     []string
				LogLost string
			}
		}
	}
	Problems []struct {
		Code, Detail, Node, Workload string
		Pods                         []string
	}
	Workloads []struct {
		Name, Outcome string
		Revisions     []struct{ Number int }
	}
	Gaps  []gap
	Notes []string
}

type gap struct{ From, To time.Time }

func (p *process) report() (r report) {
	p.w.Helper()
	if err := json.Unmarshal([]byte(p.stdout.String()), &r); err != nil {
		p.w.Fatalf("%v\n%s", err, &p.stdout)
	}
	return r
}

// otherNotes leaves out that the cluster has no metrics-server, which most tests do without.
func (r report) otherNotes() []string {
	return slices.DeleteFunc(r.Notes, func(note string) bool { return strings.Contains(note, "has no metrics.k8s.io") })
}
