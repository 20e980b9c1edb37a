package timeline

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Figures sum up a container's time. Runs that were never seen are in none of them.
type Figures struct {
	// Up is the time it ran. Waiting is the time between a finish, or a failed
	// pull, and the next start.
	Up, Waiting time.Duration
}

// Figures returns a container's figures as of now.
func (p *Pod) Figures(c *Container, now time.Time) Figures {
	var f Figures
	now = p.End(now)
	if r := c.Runs.Last(); r != nil {
		f = Figures{r.Totals.up, r.Totals.waited}
		if pull := c.Pulls.At(0); pull != nil && c.Runs.At(0).Number == 0 {
			f.Waiting += max(c.Runs.At(0).From.Sub(pull.At), 0)
		}
		if ran, ok := r.Ran(now); ok && !r.Ended {
			f.Up += ran
		}
	}
	next, waiting := p.Forecast(c)
	if waiting && next.Pull && c.Runs.Len() == 0 {
		next.Since = c.Pulls.At(0).At
	}
	if waiting {
		f.Waiting += max(now.Sub(next.Since), 0)
	}
	return f
}

// Share is the time a pod was seen to have one STATUS.
type Share struct {
	Status   string
	Time     time.Duration
	Fraction float64
}

// Shares returns the time p spent in each STATUS, the longest first. Time before
// the watch began and during its gaps is left out.
func (t *Timeline) Shares(p *Pod) []Share {
	times := maps.Clone(p.statusTime)
	end := p.End(t.Now)
	times[p.Statuses.Last().Status] += max(end.Sub(p.statusSince), 0)
	first := earliest(p.Seen, p.Statuses.At(0).At)
	for _, gap := range t.Gaps {
		from, to := latest(gap.From, first), earliest(gap.End(t.Now), end)
		for i, s := range p.Statuses.From(p.StatusAt(from)) {
			if !s.At.Before(to) {
				break
			}
			until := to
			if next := p.Statuses.At(i + 1); next != nil {
				until = earliest(until, next.At)
			}
			times[s.Status] -= max(until.Sub(latest(s.At, from)), 0)
		}
	}
	var shares []Share
	var total time.Duration
	for status, d := range times {
		if d > 0 {
			shares, total = append(shares, Share{Status: status, Time: d}), total+d
		}
	}
	for i := range shares {
		shares[i].Fraction = float64(shares[i].Time) / float64(total)
	}
	slices.SortFunc(shares, func(a, b Share) int { return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(a.Status, b.Status)) })
	return shares
}

// TimeToReady returns the time from creation until the pod was first ready.
func (p *Pod) TimeToReady() (time.Duration, bool) {
	if p.firstReady.IsZero() || p.readyDoubtful || p.countMayHaveBeenReset() {
		return 0, false
	}
	return p.firstReady.Sub(p.Created), true
}

// NeverReady reports whether the pod is known not to have been ready yet.
func (p *Pod) NeverReady() bool { return p.firstReady.IsZero() && !p.readyDoubtful }

// Main returns the container that is at work, or else the first app. It is nil for a pod without containers.
func (p *Pod) Main() *Container {
	for _, c := range p.Containers {
		if c.Kind == App || c.Kind == Init && (c.Runs.Len() == 0 || c.Runs.Last().Cause != Completed) {
			return c
		}
	}
	return nil
}

// TimeInGaps returns how much of p's life, since it was first seen, the watch was down.
func (t *Timeline) TimeInGaps(p *Pod) (total time.Duration) {
	first := earliest(p.Seen, p.Statuses.At(0).At)
	for _, gap := range t.Gaps {
		total += max(earliest(gap.End(t.Now), p.End(t.Now)).Sub(latest(gap.From, first)), 0)
	}
	return total
}
