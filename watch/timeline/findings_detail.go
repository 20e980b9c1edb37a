package timeline

import (
	"regexp"
	"strconv"
	"strings"
)

// sign is a detail, and phrases in the cluster's words that show it.
type sign struct {
	detail  string
	phrases []string
}

func firstShown(signs []sign, message string) string {
	message = strings.ToLower(message)
	for _, s := range signs {
		if mentions(message, s.phrases) {
			return s.detail
		}
	}
	return ""
}

// pullSigns are in order of precedence. Docker Hub answers alike for a private image and an absent one.
var pullSigns = []sign{
	{"invalid-name", []string{"invalidimagename", "invalid reference format"}},
	{"signature", []string{"signaturevalidationfailed", "signature was required", "invalid signature", "signature verification"}},
	{"platform", []string{"no match for platform", "no matching manifest", "no image found in manifest list"}},
	{RateLimited, []string{"toomanyrequests", "too many requests", "rate limit", "qps exceeded"}},
	{"", []string{"does not exist or may require"}},
	{"denied", []string{"unauthorized", "forbidden", "access denied", "denied:", "authentication required", "no basic auth credentials"}},
	{"unreachable", []string{
		"dial tcp", "no such host", "i/o timeout", "x509", "tls:", "deadline exceeded", "unreachable", "registryunavailable", "connection re",
	}},
	{"not-found", []string{"not found", "notfound", "manifest unknown", "name unknown", "errimageneverpull"}},
}

// RateLimited is the detail of a pull that is likely to pass if it is left alone.
const RateLimited = "rate-limited"

var configSigns = []sign{
	{"key", []string{"couldn't find key", "non-existent config key", "non-existent secret key"}},
	{"configmap", []string{`configmap "`}},
	{"secret", []string{`secret "`}},
}

// filterSigns are in the order of the scheduler's filters (default_plugins.go). It gives each node's first
// failure, so the last of them to appear is what rules out the nodes that the pod could otherwise use.
var filterSigns = []sign{
	{"cordoned", []string{"were unschedulable", "taint {node.kubernetes.io/unschedulable"}},
	{"taint", []string{"taint"}},
	{ByNodeLabels, []string{"node affinity/selector", "match node selector", "match pod's node affinity"}},
	{"port", []string{"free ports"}},
	{"resource", []string{"insufficient", "too many pods", "resourceclaim", "cannot allocate all claims"}},
	{ByVolume, []string{"volume"}},
	{"topology", []string{"topology spread"}},
	{"pod-affinity", []string{"pod affinity", "anti-affinity"}},
}

// The details of an unschedulable pod that other objects can narrow.
const (
	ByNodeLabels = "node-selector"
	ByAffinity   = "node-affinity"
	ByVolume     = "volume"
)

// obstacle is one reason in the scheduler's message, and how many nodes it rules out.
type obstacle struct {
	nodes  int
	reason string
	filter int // in filterSigns, or -1
}

var obstacleStart = regexp.MustCompile(`(?:^|, )(\d+) `)

// withoutPreemption keeps the scheduler's first sentence. What follows is the outcome of preemption, seldom of use.
func withoutPreemption(message string) string {
	first, _, _ := strings.Cut(message, ". ")
	return first
}

// obstaclesIn reads "0/4 nodes are available: 1 node(s) were unschedulable, 3 Insufficient cpu".
func obstaclesIn(message string) (obstacles []obstacle) {
	if _, reasons, ok := strings.Cut(message, " available: "); ok {
		message = reasons
	}
	for part := range strings.SplitSeq(obstacleStart.ReplaceAllString(message, "\n$1 "), "\n") {
		o := obstacle{reason: strings.TrimSuffix(part, "."), filter: -1}
		count, _, _ := strings.Cut(part, " ")
		o.nodes, _ = strconv.Atoi(count) // a reason that holds for all has none
		for i, s := range filterSigns {
			if firstShown([]sign{s}, part) != "" && (o.filter < 0 || s.detail == ByVolume) {
				o.filter = i
			}
		}
		if part != "" {
			obstacles = append(obstacles, o)
		}
	}
	return obstacles
}

// lastObstacles returns those of the last filter that any node reached.
func lastObstacles(message string) (last []obstacle) {
	all := obstaclesIn(message)
	rank := func(o obstacle) int {
		if isControlPlane := strings.Contains(o.reason, "node-role.kubernetes.io/"); isControlPlane { // which the pod is not meant for
			return -1
		}
		return o.filter
	}
	for _, o := range all {
		switch {
		case len(last) == 0 || rank(o) > rank(last[0]):
			last = []obstacle{o}
		case rank(o) == rank(last[0]):
			last = append(last, o)
		}
	}
	return last
}

// HiddenNodes returns how many nodes the scheduler ruled out before it looked at their labels, if the labels rule out all the rest.
func HiddenNodes(message string) (hidden int) {
	message = withoutPreemption(message)
	last := lastObstacles(message)
	if len(last) == 0 || last[0].filter < 0 || filterSigns[last[0].filter].detail != ByNodeLabels {
		return 0
	}
	for _, o := range obstaclesIn(message) {
		if o.filter >= 0 && o.filter < last[0].filter {
			hidden += o.nodes
		}
	}
	return hidden
}
