package watch

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"podtimeline/watch/internal/link"
	"podtimeline/watch/timeline"
)

// maxNodes bounds the requests for kubelet versions.
const maxNodes = 20

// nodeFinder sends the version of each node's kubelet. Few users may read nodes, and
// without it a restart's window is only wider, so failure is not reported.
type nodeFinder struct {
	cluster *Cluster
	outbox  *outbox
	asked   map[string]bool // belongs to the pods' feed
	names   chan string
}

func newNodeFinder(c *Cluster, out *outbox) *nodeFinder {
	return &nodeFinder{cluster: c, outbox: out, asked: map[string]bool{}, names: make(chan string, maxNodes)}
}

func (n *nodeFinder) find(name string) {
	if name != "" && !n.asked[name] && len(n.asked) < maxNodes {
		n.asked[name] = true
		n.names <- name
	}
}

// run asks for one node at a time, so that a refusal is tried again by one request.
func (n *nodeFinder) run(ctx context.Context) {
	for pauses := link.Backoff(15*time.Second, 10*time.Minute); ; {
		select {
		case <-ctx.Done():
			return
		case name := <-n.names:
			if err := n.send(ctx, name); err != nil && !apierrors.IsNotFound(err) {
				n.names <- name
				link.Sleep(ctx, pauses.Step())
			}
		}
	}
}

func (n *nodeFinder) send(ctx context.Context, name string) error {
	var node corev1.Node
	err := n.cluster.Core.Get().Resource("nodes").Name(name).MaxRetries(0).Do(ctx).Into(&node)
	if err == nil {
		n.outbox.send(
			timeline.Observation{Type: timeline.Located, Node: &timeline.Node{Name: name, Kubelet: node.Status.NodeInfo.KubeletVersion}},
		)
	}
	return err
}
