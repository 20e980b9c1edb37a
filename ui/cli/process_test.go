//go:build unix

package cli

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtimeline/test/apiserver"
	"podtimeline/watch/timeline/timelinetest"
)

// process is the program, with its output on a pipe and a server in memory.
type process struct {
	*testing.T
	cmd    *exec.Cmd
	pipe   io.ReadCloser
	lines  *bufio.Scanner
	stderr strings.Builder
}

func start(t *testing.T, kubeconfig string, args ...string) *process {
	t.Helper()
	p := &process{T: t, cmd: exec.CommandContext(t.Context(), "podtimeline", append(args, "--kubeconfig", kubeconfig)...)}
	p.cmd.Stderr, p.cmd.Env = &p.stderr, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	p.pipe = must(p.cmd.StdoutPipe())
	p.lines = bufio.NewScanner(p.pipe)
	must(0, p.cmd.Start())
	giveUp := time.AfterFunc(2*time.Minute, func() { _ = p.cmd.Process.Kill() })
	t.Cleanup(func() { giveUp.Stop() })
	return p
}

// prints reads on until a line has the text.
func (p *process) prints(text string) *process {
	p.Helper()
	for p.lines.Scan() {
		if strings.Contains(p.lines.Text(), text) {
			return p
		}
	}
	p.Fatalf("it ended without printing %q: %v\n%s", text, p.cmd.Wait(), &p.stderr)
	return nil
}

func (p *process) signal(signal syscall.Signal) *process {
	must(0, p.cmd.Process.Signal(signal))
	return p
}

func (p *process) exits(code int, says string) {
	p.Helper()
	_, _ = io.Copy(io.Discard, p.pipe) // a test may have closed it
	if err := p.cmd.Wait(); p.cmd.ProcessState.ExitCode() != code || !strings.Contains(p.stderr.String(), says) {
		p.Errorf("got %v, want exit code %d and %q\n%s", err, code, says, &p.stderr)
	}
}

// withReason returns the server's only pod, with a new STATUS.
func withReason(server *apiserver.Server, reason string) *corev1.Pod {
	pod := server.Objects("pods")[0].DeepCopyObject().(*corev1.Pod)
	pod.Status = corev1.PodStatus{Phase: corev1.PodPending, Reason: reason}
	return pod
}

func freshPod() *corev1.Pod {
	pod := timelinetest.Pod(corev1.ContainerStatus{})
	pod.CreationTimestamp = metav1.Now()
	return pod
}

func TestOnlyAClosedOutputEndsTheProgram(t *testing.T) {
	t.Parallel()
	server := apiserver.New(t)
	p := start(t, server.Kubeconfig(t), "run", "crash").prints("STATUS")
	for _, reason := range []string{"One", "Two", "Three"} {
		p.signal(syscall.SIGPIPE)
		server.Cut()
		server.Set(withReason(server, reason))
		p.prints(reason)
	}
	must(0, p.pipe.Close())
	time.Sleep(time.Second) // a process that another test is starting holds the pipe open until its exec
	server.Set(withReason(server, "Unread"))
	if p.exits(0, ""); len(server.Objects("pods")) > 0 {
		t.Error("its pod was left")
	}
}

func TestABrokenPipeToTheServerIsAnError(t *testing.T) {
	a := &app{Streams: Streams{Out: os.Stdout}}
	socket := os.NewSyscallError("write", syscall.EPIPE)
	recording := &os.PathError{Op: "write", Path: "fifo", Err: syscall.EPIPE}
	if a.outputClosed(socket) || a.outputClosed(recording) {
		t.Error("it was taken for a closed standard output")
	}
}

func TestAStoppedProcessMarksTheGap(t *testing.T) {
	t.Parallel()
	server := apiserver.New(t, freshPod())
	p := start(t, server.Kubeconfig(t), "attach", "p").prints("STATUS").signal(syscall.SIGSTOP)
	time.Sleep(time.Second) // for the signal to take effect
	server.Set(withReason(server, "Meanwhile"))
	time.Sleep(3 * time.Second)
	p.signal(syscall.SIGCONT).prints("watch lost: podtimeline was paused").prints("Meanwhile").prints("watch back")
	p.signal(syscall.SIGINT).prints("Unseen for").exits(0, "")
}

func TestARunEndsWhenSomeoneDeletesItsPod(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{{"run", "crash"}, {"run", "recreate"}, {"run", "recreate", "--until", "restarts=9"}} {
		server := apiserver.New(t)
		p := start(t, server.Kubeconfig(t), args...).prints("STATUS")
		server.Remove(server.Objects("pods")[0])
		p.exits(3, "")
	}
}
