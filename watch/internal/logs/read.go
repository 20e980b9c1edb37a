package logs

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"podtimeline/watch/internal/link"
	"podtimeline/watch/timeline"
)

var (
	errPruned  = errors.New("the kubelet had already removed it")
	errDeleted = errors.New("the pod had been deleted")
	// ErrNoRight is a 403.
	ErrNoRight        = errors.New("no right to read pods/log")
	errKubeletForbids = errors.New("the kubelet refuses the API server, which lacks the right to nodes/proxy")
	errUnauthorized   = errors.New("the server or the kubelet refused the credentials")
	errMidLine        = errors.New("the stream ended in the middle of a line")
)

func isRefusal(err error) bool {
	return errors.Is(err, ErrNoRight) || errors.Is(err, errKubeletForbids) || errors.Is(err, errUnauthorized)
}

// lastLines asks for the end of a log. It does not use limitBytes, which cuts the
// newest lines, the ones that matter.
func (c *Capture) lastLines(asked slot) corev1.PodLogOptions {
	return corev1.PodLogOptions{Previous: asked == previousSlot, TailLines: new(int64(c.tail))}
}

// read passes each whole line of a log to yield, until that returns false.
func (c *Capture) read(ctx context.Context, r *run, options corev1.PodLogOptions, yield func(timeline.LogLine) bool) error {
	body, err := c.open(ctx, r, options)
	if err != nil {
		return err
	}
	return readLines(body, options.Follow, timeline.MaxLineBytes, yield)
}

// readLines closes the body when it is done.
func readLines(body io.ReadCloser, followed bool, longestLine int, yield func(timeline.LogLine) bool) error {
	defer func() { _ = body.Close() }()
	in := bufio.NewReaderSize(body, longestLine)
	for {
		text, err := readLine(in)
		// A log can end without a newline. But a followed stream also ends cleanly when
		// the API server loses the kubelet, so there the rest of the line may be missing.
		unterminated := errors.Is(err, io.EOF) && text != ""
		switch {
		case unterminated && followed && !isKubeletError(text):
			return errMidLine
		case unterminated, err == nil:
		case errors.Is(err, io.EOF):
			return nil
		default:
			return err
		}
		line, err := parseLine(text)
		if err != nil || !yield(line) {
			return err
		}
	}
}

func (c *Capture) open(ctx context.Context, r *run, options corev1.PodLogOptions) (io.ReadCloser, error) {
	if err := c.admit(r); err != nil {
		return nil, err
	}
	options.Container, options.Timestamps = r.container, true
	body, err := c.source.Log(ctx, r.name, options)
	switch {
	case apierrors.IsForbidden(err) && strings.Contains(err.Error(), "resource=nodes"): // kubelet/server/server.go, InstallAuthFilter
		err = errKubeletForbids
		c.noteAnswer(r, err)
	case apierrors.IsForbidden(err):
		err = ErrNoRight
		c.noteAnswer(r, err)
	case apierrors.IsUnauthorized(err):
		err = errUnauthorized
		c.noteAnswer(r, err)
	case link.Answered(err) && !link.IsBusy(err) && !link.IsOutage(err):
		c.noteAnswer(r, nil)
	}
	return body, err
}

// readLine returns the next line, cut to the reader's size. With an error, the
// text is a line that did not end.
func readLine(in *bufio.Reader) (string, error) {
	head, err := in.ReadSlice('\n')
	text := strings.TrimSuffix(strings.TrimSuffix(string(head), "\n"), "\r")
	if errors.Is(err, bufio.ErrBufferFull) {
		text += "…"
	}
	for errors.Is(err, bufio.ErrBufferFull) {
		_, err = in.ReadSlice('\n')
	}
	return text, err
}

// parseLine splits off the timestamp that every line of a container has. Text without
// one is the kubelet's own error, which comes with HTTP 200 because the response had begun.
func parseLine(text string) (timeline.LogLine, error) {
	text = strings.ToValidUTF8(text, "\uFFFD")
	stamp, rest, _ := strings.Cut(text, " ")
	at, err := time.Parse(time.RFC3339Nano, stamp)
	switch {
	case err == nil:
		return timeline.LogLine{At: at.UTC(), Text: rest}, nil
	case strings.HasPrefix(text, "unable to retrieve container logs"), strings.Contains(text, "no such file"):
		return timeline.LogLine{}, errPruned
	}
	return timeline.LogLine{}, errors.New("the kubelet said: " + text)
}

// isKubeletError tells words from the start of a timestamp.
func isKubeletError(text string) bool { return text[0] < '0' || text[0] > '9' }

// lastOf gathers lines and keeps only as many as a run holds.
type lastOf struct {
	keep  int
	lines []timeline.LogLine
}

func (l *lastOf) add(line timeline.LogLine) bool {
	const trimEvery = 64
	if l.lines = append(l.lines, line); len(l.lines)%trimEvery == 0 {
		l.lines = timeline.Tail(l.lines, l.keep)
	}
	return true
}

// take returns the lines gathered, and starts again.
func (l *lastOf) take() []timeline.LogLine {
	lines := timeline.Tail(l.lines, l.keep)
	l.lines = nil
	return lines
}
