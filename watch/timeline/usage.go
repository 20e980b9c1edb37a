package timeline

import (
	"time"

	"k8s.io/apimachinery/pkg/types"
)

// Usage is what metrics.k8s.io gave for one pod. Without a pod it says only that the API is there.
type Usage struct {
	Namespace string `json:"namespace,omitempty"`
	Pod       string `json:"pod,omitempty"`
	// At is when the kubelet sampled it.
	At         time.Time        `json:"at,omitzero"`
	Containers []ContainerUsage `json:"containers,omitempty"`
}

// ContainerUsage is a container's working set, and its CPU in thousandths of a core.
type ContainerUsage struct {
	Name   string `json:"name"`
	Memory int64  `json:"memoryBytes"`
	CPU    int64  `json:"cpuMillicores"`
}

// Sample is a container's usage at one moment. What it used between two is unknown.
type Sample struct {
	At          time.Time
	Memory, CPU int64
}

func (t *Timeline) applyUsage(usage *Usage) *Pod {
	if !t.hasMetrics {
		t.hasMetrics = true
		for _, p := range t.Pods {
			p.SampledSince = t.Now
			p.version++
		}
	}
	p := t.byName[types.NamespacedName{Namespace: usage.Namespace, Name: usage.Pod}]
	if p == nil {
		return nil
	}
	p.version++
	at := Known(usage.At)
	move(-t.clocks[p.Object.Spec.NodeName].ahead, &at)
	for _, each := range usage.Containers {
		if c := p.Container(each.Name); c != nil && each.Memory > 0 {
			c.addSample(Sample{at, each.Memory, each.CPU})
		}
	}
	return p
}

// mostSamples is 12 hours of them at metrics-server's usual 15 s.
const mostSamples = 45 * chunkLen

// addSample drops one that falls in no run, as that of an earlier pod of the same name does.
func (c *Container) addSample(s Sample) {
	i := c.runInSecond(s.At)
	if last := c.Samples.Last(); i < 0 || last != nil && !s.At.After(last.At) {
		return
	}
	if r := c.Runs.edit(i); !r.Ended || !s.At.After(r.To) {
		r.PeakMemory = max(r.PeakMemory, s.Memory)
		c.Samples.pushWithin(mostSamples, s)
	}
}

// SampleAt returns the latest sample by a time, if that is of the run then going on or the last to end, or nil.
func (c *Container) SampleAt(at time.Time) *Sample {
	s := c.Samples.At(c.Samples.Search(func(s *Sample) bool { return s.At.After(at) }) - 1)
	if r := c.Runs.At(c.RunAt(at)); s == nil || r == nil || s.At.Before(r.FirstSecond()) {
		return nil
	}
	return s
}

// SamplesOf returns a run's latest samples.
func (c *Container) SamplesOf(r *Run) (samples []Sample) {
	const most = 120
	end := c.Samples.Search(func(s *Sample) bool { return r.Ended && s.At.After(r.To) })
	for i, s := range c.Samples.From(end - most) {
		if i < end && !s.At.Before(r.FirstSecond()) {
			samples = append(samples, *s)
		}
	}
	return samples
}
