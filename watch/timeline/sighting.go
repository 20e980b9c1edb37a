package timeline

import (
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// sighting is when a state of a pod was seen, and what that says of when it came about.
type sighting struct {
	at time.Time
	// blindSince is zero if the state was seen as it came about. Otherwise that was
	// at some time from blindSince on, and only the status itself can date it.
	blindSince time.Time
	gap        *Gap // the one that is open, or nil
}

func (s sighting) late() bool { return !s.blindSince.IsZero() }

// observeStatus notes the STATUS. A change during a gap that the status does not date
// is left out, since all that is known is what the STATUS was at the gap's end.
func (p *Pod) observeStatus(seen sighting) {
	last := p.Statuses.Last()
	if last != nil && last.Status == p.Columns.Status {
		return
	}
	if seen.gap == nil {
		p.changeStatus(StatusChange{At: seen.at})
		return
	}
	date := p.statusDate()
	switch datedInGap := !date.Before(seen.gap.From.Add(-time.Second)); {
	case datedInGap:
		p.changeStatus(StatusChange{At: earliest(latest(date, seen.gap.From, p.statusSince), seen.at)})
	case last == nil:
		p.settleStatus(seen.at)
	}
}

// settleStatus notes a STATUS that came about unseen, some time before a moment.
func (p *Pod) settleStatus(by time.Time) {
	if last := p.Statuses.Last(); last == nil || last.Status != p.Columns.Status {
		p.changeStatus(StatusChange{At: latest(by, p.statusSince), Unseen: true})
	}
}

func (p *Pod) changeStatus(change StatusChange) {
	change.Status = p.Columns.Status
	p.closeStatus(change.At)
	p.Statuses.push(change)
}

// statusDate returns when the pod itself says that its STATUS began, or the zero time.
func (p *Pod) statusDate() (date time.Time) {
	status := p.Columns.Status
	switch status {
	case string(corev1.PodPending):
		return p.CreationTime()
	case "Terminating":
		return p.DeleteAsked
	}
	for _, s := range Statuses(p.Object) {
		running, ended := s.State.Running, s.State.Terminated
		switch {
		case running != nil && status == string(corev1.PodRunning):
			date = latest(date, Known(running.StartedAt.Time))
		case ended != nil && terminationStatus(ended) == strings.TrimPrefix(status, "Init:"):
			date = latest(date, Known(ended.FinishedAt.Time))
		}
	}
	return date
}
