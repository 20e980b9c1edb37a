package watch

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"podtimeline/watch/timeline"
)

var (
	errPruned  = errors.New("the kubelet had already removed it")
	errDown    = errors.New("the watch was down")
	errNoRight = errors.New("no right to read pods/log")
)

// read passes each line of a log to yield. It does not use limitBytes, which
// cuts the newest lines, the ones that matter.
func (l *logs) read(ctx context.Context, r *run, s slot, follow bool, yield func(timeline.LogLine)) error {
	if l.forbidden.Load() {
		return errNoRight
	}
	if l.down.Load() {
		return errDown
	}
	body, err := l.cluster.Core.Get().Namespace(r.namespace).Resource("pods").Name(r.podName).SubResource("log").MaxRetries(0).
		Param("container", r.container).Param("timestamps", "true").Param("tailLines", strconv.Itoa(l.tail)).
		Param("previous", strconv.FormatBool(s == previousSlot)).Param("follow", strconv.FormatBool(follow)).Stream(ctx)
	if apierrors.IsForbidden(err) {
		l.forbidden.Store(true)
		l.note("No right to read logs (pods/log): runs show without them.")
		return errNoRight
	} else if err != nil {
		return err
	}
	defer func() { _ = body.Close() }()
	in := bufio.NewReaderSize(body, timeline.MaxLineBytes)
	for {
		text, err := readLine(in)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		// Every line of a container has a timestamp. Text without one is the kubelet's
		// own error, which arrives with HTTP 200 because the response had begun.
		stamp, rest, _ := strings.Cut(text, " ")
		at, err := time.Parse(time.RFC3339Nano, stamp)
		switch {
		case err == nil:
			yield(timeline.LogLine{At: at.UTC(), Text: strings.ToValidUTF8(rest, "\uFFFD")})
		case strings.HasPrefix(text, "unable to retrieve container logs"), strings.Contains(text, "no such file"):
			return errPruned
		default:
			return errors.New("the kubelet said: " + strings.ToValidUTF8(text, "\uFFFD"))
		}
	}
}

// readLine returns the next line, cut to the reader's size.
func readLine(in *bufio.Reader) (string, error) {
	head, more, err := in.ReadLine()
	text := string(head)
	if more {
		text += "…"
	}
	for more && err == nil {
		if _, more, err = in.ReadLine(); errors.Is(err, io.EOF) {
			return text, nil
		}
	}
	return text, err
}
