package diagnose

import (
	"fmt"
	"time"

	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

// memory is what a run's samples show.
type memory struct {
	// samples is how many it got. The latest is last, taken age before its end or now.
	samples int
	last    int64
	age     time.Duration
	// limit is 0 if there is none, or it is unknown.
	limit int64
	// growth is in bytes a minute, and 0 unless it was steady. It was seen for span.
	growth int64
	span   time.Duration
}

// memoryOf gives the age of a sample of the run that goes on only if it grows, since nothing else is said of that one.
func (c container) memoryOf(r *timeline.Run) memory {
	samples := c.SamplesOf(r)
	m := memory{samples: len(samples), limit: r.Spec.MemoryBytes()}
	if len(samples) == 0 {
		return m
	}
	latest := samples[len(samples)-1]
	m.last = latest.Memory
	if m.growth, m.span = steadyGrowth(samples); r.Ended {
		m.age = max(r.To.Sub(latest.At), 0)
	} else if m.isHeadingForItsLimit() {
		m.age = c.pod.since(latest.At)
	}
	return m
}

func (m memory) isHeadingForItsLimit() bool { return m.growth > 0 && m.limit > 0 }

// timeLeft returns how long the growth takes to reach the limit from now.
func (m memory) timeLeft() time.Duration {
	minutes := min(float64(m.limit-m.last)/float64(m.growth), 1e6)
	return max(time.Duration(minutes*float64(time.Minute))-m.age, 0)
}

// outlook follows "it has".
func (m memory) outlook() string {
	when := "in about " + human.Duration(m.timeLeft())
	if m.timeLeft() < 5*time.Second {
		when = "about now"
	}
	return fmt.Sprintf("%s of %s as of %s ago, and at %s a minute reaches its limit %s",
		human.Bytes(m.last), human.Bytes(m.limit), human.Duration(m.age), human.Bytes(m.growth), when)
}

var findTheLeak = advice("Find what grows; a higher limit only puts the kill off.")

// IsAboutMemory reports whether samples bear on it.
func (c Code) IsAboutMemory() bool { return c == outOfMemory || c == memoryGrowth }

// steadyGrowth fits a line to the samples. It is steady if that explains nine tenths of how they
// vary, and the later half has risen at over half its rate: a program that warms up levels off.
func steadyGrowth(samples []timeline.Sample) (perMinute int64, span time.Duration) {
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
func fitLine(samples []timeline.Sample) (slope, fit float64) {
	var meanTime, meanMemory, timeSpread, memorySpread, together float64
	minutes := func(s timeline.Sample) float64 { return s.At.Sub(samples[0].At).Minutes() }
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
