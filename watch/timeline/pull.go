package timeline

import (
	"time"
)

// PullLag is how long after a failed pull the status can say so: the kubelet
// publishes it at its next sync (kubelet.go, SyncPod).
const PullLag = 16 * time.Second

// Pull is a failed image pull. Number counts the failures from 1.
//
// Events date pulls, but a long back-off uses up their rate limit. The status still
// turns to ErrImagePull after each attempt, so pulls are counted from both.
type Pull struct {
	At      time.Time
	Number  int
	Message string
	// Approximate means that no event dates it: it failed up to PullLag before At.
	Approximate bool
	// AtLeast means that earlier pulls may have gone uncounted.
	AtLeast bool

	image    string
	inStatus bool // the status has shown it
	inEvents int  // the failures that events had counted by then
}

// BackOff returns the kubelet's nominal wait after a failed pull.
func (p *Pull) BackOff() BackOff {
	wait := nthStep(p.Number)
	if p.AtLeast && wait < maxBackOff {
		return BackOff{}
	}
	return BackOff{wait, Inferred}
}

// nextWindow returns when the pull after this one comes.
func (p *Pull) nextWindow() Span {
	backOff := p.BackOff()
	window := Span{p.At.Add(backOff.Wait), p.At.Add(backOff.Wait + pollingKubelet.lateness(firstBackOff))}
	if p.Approximate {
		window.From = window.From.Add(-PullLag)
	}
	return window
}

// LastPull returns the latest failed pull of the image now in the spec, unless
// one has succeeded since. The kubelet keeps a back-off per image.
func (c *Container) LastPull() *Pull {
	if p := c.Pulls.Last(); p != nil && p.image == c.Spec.Image && !c.pulled.After(p.At) {
		return p
	}
	return nil
}

// addPullFromEvent takes an event's latest occurrence, which stands for n failures.
func (c *Container) addPullFromEvent(e Event, n int) {
	pull := Pull{At: e.Last, Number: n, Message: e.Message, image: c.Spec.Image, inEvents: n}
	last := c.LastPull()
	if last != nil {
		pull.inEvents += last.inEvents
		pull.Number = max(pull.inEvents, last.Number+1)
		pull.AtLeast = last.AtLeast && pull.inEvents <= last.Number
	}
	if last != nil && last.Approximate && !e.Last.After(last.At) { // the status came first
		pull.Number, pull.inStatus = max(pull.inEvents, last.Number), true
		if last.At.Sub(e.Last) > PullLag { // and this is an older one
			pull.At, pull.Approximate, pull.AtLeast = last.At, true, last.AtLeast
		}
		if earlier := c.Pulls.At(c.Pulls.Len() - 2); earlier != nil {
			pull.At = latest(pull.At, earlier.At)
		}
		*c.Pulls.editLast() = pull
		return
	}
	c.addPull(pull)
}

// addPullFromStatus takes a change of the status to ErrImagePull.
func (c *Container) addPullFromStatus(at time.Time, message string) {
	pull := Pull{At: at, Number: 1, Message: message, Approximate: true, image: c.Spec.Image, inStatus: true}
	switch last := c.LastPull(); {
	case last == nil:
		pull.AtLeast = c.waitingUnseen
	case !last.inStatus && at.Sub(last.At) <= 2*PullLag: // the event came first
		c.Pulls.editLast().inStatus = true
		return
	default:
		pull.Number, pull.inEvents = last.Number+1, last.inEvents
		pull.AtLeast = last.AtLeast || at.After(last.nextWindow().To.Add(PullLag))
	}
	c.addPull(pull)
}

func (c *Container) addPull(pull Pull) {
	if last := c.Pulls.Last(); last != nil {
		pull.At = latest(pull.At, last.At)
	}
	c.Pulls.push(pull)
}

// pullForecast returns the next pull. It is unknown once a pull may have come unseen.
func (c *Container) pullForecast(last *Pull) Forecast {
	window := last.nextWindow()
	f := Forecast{Since: last.At, Earliest: window.From, Latest: window.To, BackOff: last.BackOff(), Pull: true}
	if f.BackOff.Basis == NoBasis || c.caughtUp.After(window.From) && c.caughtUp.After(last.At) {
		f.BackOff = BackOff{}
		f.Earliest = last.At
		f.Latest = latest(last.At, c.caughtUp).Add(maxBackOff + pollingKubelet.lateness(maxBackOff))
	}
	return f
}
