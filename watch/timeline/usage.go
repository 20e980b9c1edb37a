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
		}
	}
	p := t.byName[types.NamespacedName{Namespace: usage.Namespace, Name: usage.Pod}]
	if p == nil {
		return nil
	}
	for _, each := range usage.Containers {
		if c := p.Container(each.Name); c != nil && each.Memory > 0 {
			c.addSample(Sample{Known(usage.At), each.Memory, each.CPU})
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

// Memory is what a run's samples show.
type Memory struct {
	// Sampled means that samples were being taken while it ran, even if it got none.
	Sampled bool
	// Samples is how many it got. The latest is Last, taken Age before its end or now.
	Samples int
	Last    int64
	Age     time.Duration
	// Limit is 0 if there is none, or it is unknown.
	Limit int64
	// Growth is in bytes a minute, and 0 unless it was steady. It was seen for Span.
	Growth int64
	Span   time.Duration
}

// TimeLeft returns how long the growth takes to reach the limit from now.
func (m Memory) TimeLeft() (_ time.Duration, known bool) {
	if m.Growth == 0 || m.Limit == 0 {
		return 0, false
	}
	minutes := min(float64(m.Limit-m.Last)/float64(m.Growth), 1e6)
	return max(time.Duration(minutes*float64(time.Minute))-m.Age, 0), true
}

func (p *Pod) memoryOf(c *Container, r *Run, now time.Time) Memory {
	samples := c.SamplesOf(r)
	m := Memory{Sampled: !p.SampledSince.IsZero() && p.SampledSince.Before(r.End(now)), Samples: len(samples), Limit: r.Spec.MemoryBytes()}
	if n := len(samples); n > 0 {
		m.Last, m.Age = samples[n-1].Memory, max(r.End(now).Sub(samples[n-1].At), 0)
		m.Growth, m.Span = steadyGrowth(samples)
	}
	return m
}

// steadyGrowth fits a line to the samples. It is steady if that explains nine tenths of how they
// vary, and the later half has risen at over half its rate: a program that warms up levels off.
func steadyGrowth(samples []Sample) (perMinute int64, span time.Duration) {
	const leastSamples, leastRise, leastFit = 3, 1 << 20, 0.9
	if len(samples) < leastSamples {
		return 0, 0
	}
	first, last := samples[0], samples[len(samples)-1]
	slope, fit := fitLine(samples)
	lately, _ := fitLine(samples[len(samples)/2:])
	if last.Memory-first.Memory < leastRise || fit < leastFit || lately < slope/2 {
		return 0, 0
	}
	return int64(slope), last.At.Sub(first.At)
}

// fitLine returns the least-squares slope in bytes a minute, and its r².
func fitLine(samples []Sample) (slope, fit float64) {
	var meanTime, meanMemory, timeSpread, memorySpread, together float64
	minutes := func(s Sample) float64 { return s.At.Sub(samples[0].At).Minutes() }
	for _, s := range samples {
		meanTime += minutes(s) / float64(len(samples))
		meanMemory += float64(s.Memory) / float64(len(samples))
	}
	for _, s := range samples {
		dt, dm := minutes(s)-meanTime, float64(s.Memory)-meanMemory
		timeSpread, memorySpread, together = timeSpread+dt*dt, memorySpread+dm*dm, together+dt*dm
	}
	if timeSpread == 0 || memorySpread == 0 {
		return 0, 0
	}
	return together / timeSpread, together * together / (timeSpread * memorySpread)
}

// growthFinding warns of a limit that is in sight. It looks ahead no more than ten times as far as it has seen.
func (p *Pod) growthFinding(c *Container, now time.Time) Finding {
	const leastSamples, mostAhead, stale = 4, 10, 3 * time.Minute
	if !c.Running() || c.Samples.Len() < leastSamples-1 || !p.DeleteAsked.IsZero() {
		return nothing
	}
	m := p.memoryOf(c, c.Runs.Last(), now)
	left, known := m.TimeLeft()
	hasBeenKilled := c.Runs.Last().Totals.OOMKills > 0
	tooFewSamples := m.Samples < leastSamples && !hasBeenKilled
	if !known || left > mostAhead*m.Span || m.Age > stale || tooFewSamples {
		return nothing
	}
	return found(memoryGrowth, usual, Facts{Memory: m, Times: c.Runs.Last().Totals.OOMKills})
}
