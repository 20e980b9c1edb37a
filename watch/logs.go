package watch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"podtimeline/watch/internal/logs"
	"podtimeline/watch/timeline"
)

// logCapture is all that a Stream knows of logs. None of it blocks.
type logCapture interface {
	Observe(pod *corev1.Pod, deleted bool)
	Started(pod types.UID, container string)
	Focus(pod types.UID)
	SetOnline(online bool)
	Busy() bool
}

func (c *Cluster) captureLogs(ctx context.Context, out *outbox, tail int) logCapture {
	if tail == 0 {
		return noLogs{}
	}
	return logs.New(ctx, logSource{c}, logSink{out}, tail)
}

type noLogs struct{}

func (noLogs) Observe(*corev1.Pod, bool) {}
func (noLogs) Started(types.UID, string) {}
func (noLogs) Focus(types.UID)           {}
func (noLogs) SetOnline(bool)            {}
func (noLogs) Busy() bool                { return false }

type logSource struct{ *Cluster }

func (s logSource) Log(ctx context.Context, pod types.NamespacedName, options corev1.PodLogOptions) (io.ReadCloser, error) {
	r := s.Core.Get().Namespace(pod.Namespace).Resource(podsResource).Name(pod.Name).SubResource("log").MaxRetries(0).
		Param("container", options.Container).
		Param("timestamps", strconv.FormatBool(options.Timestamps)).
		Param("previous", strconv.FormatBool(options.Previous)).
		Param("follow", strconv.FormatBool(options.Follow))
	for name, value := range map[string]*int64{"tailLines": options.TailLines, "limitBytes": options.LimitBytes} {
		if value != nil {
			r = r.Param(name, strconv.FormatInt(*value, 10))
		}
	}
	return r.Stream(ctx)
}

// Pod lists by name, since the least Role has no right to get.
func (s logSource) Pod(ctx context.Context, pod types.NamespacedName) (*corev1.Pod, error) {
	found, err := s.Pods(ctx, Target{Namespace: pod.Namespace, Name: pod.Name})
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

type logSink struct{ outbox *outbox }

func (s logSink) Log(chunk timeline.LogChunk) {
	s.outbox.send(timeline.Observation{Type: timeline.Logged, Log: &chunk})
}

func (s logSink) Refused(namespace string, cause error) {
	var text string
	switch {
	case errors.Is(cause, logs.ErrNoRight):
		text = fmt.Sprintf("No right to read logs (pods/log) in %s: runs show without them.", namespace)
	case cause != nil:
		text = fmt.Sprintf("Cannot read logs in %s: %s.", namespace, cause)
	}
	s.outbox.note("logs in "+namespace, text)
}
