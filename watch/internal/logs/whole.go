package logs

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"podtimeline/watch/timeline"
)

// The kubelet serves one file of a log, which is 10 MiB unless a node is set otherwise.
const (
	maxWholeBytes    = 256 << 20
	longestWholeLine = 4 << 20
)

var errTooLarge = fmt.Errorf("it is over %d MiB", maxWholeBytes>>20)

// Whole reads all that the kubelet has of a run's log.
func (c *Capture) Whole(ctx context.Context, pod types.UID, id string) (lines []timeline.LogLine, err error) {
	r, before, err := c.runInStatus(pod, id)
	if err != nil {
		return nil, err
	}
	asked := before.slotOf(id)
	body, err := c.open(ctx, r, corev1.PodLogOptions{Previous: asked == previousSlot})
	if err != nil {
		return nil, err
	}
	bytes := 0
	err = readLines(body, false, longestWholeLine, func(line timeline.LogLine) bool {
		lines, bytes = append(lines, line), bytes+len(line.Text)+len(time.RFC3339Nano)
		return bytes <= maxWholeBytes
	})
	switch {
	case err != nil:
		return nil, err
	case bytes > maxWholeBytes:
		return nil, errTooLarge
	case len(lines) == 0:
		return nil, errors.New("the kubelet has no lines of it")
	case !c.owns(r, answer{asked, before, lines[0].At}):
		return nil, errNotOwn
	}
	return lines, nil
}

func (c *Capture) runInStatus(pod types.UID, id string) (*run, status, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := c.pods[pod]
	if p == nil {
		return nil, status{}, errDeleted
	}
	r := p.runs[id]
	if r == nil || r.status().slotOf(id) == noSlot {
		return nil, status{}, errPruned
	}
	return r, r.status(), nil
}
