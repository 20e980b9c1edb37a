package saved

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"podtimeline/watch/redact"
	"podtimeline/watch/timeline"
)

// output narrows observations, masks them and passes them on.
type output struct {
	yield   func(timeline.Observation) bool
	chooser *chooser
	masker  *redact.Masker
	// now is the latest time read, and sent the latest passed on.
	now, sent time.Time
	// header waits for the first observation that is chosen.
	header *timeline.Source
	// hasRead means that there was something to show before it was narrowed.
	began, hasRead, stopped bool

	// pods has each pod's states if a log may be its own, and else the last.
	pods   map[types.NamespacedName]*podStates
	logged map[string]bool // by name
	// epoch counts the breaks between files.
	epoch int
}

type podStates struct {
	states   []timeline.Observation
	isChosen bool
	epoch    int
}

func newOutput(choice Choice, masker *redact.Masker, yield func(timeline.Observation) bool) *output {
	return &output{
		yield: yield, chooser: newChooser(choice), masker: masker,
		pods: map[types.NamespacedName]*podStates{}, logged: map[string]bool{},
	}
}

// begin gives the header of what has none of its own.
func (out *output) begin(at time.Time, source timeline.Source) {
	if !out.began {
		out.began, out.header = true, &source
		out.advance(at)
	}
}

func (out *output) advance(to time.Time) {
	if to.After(out.now) {
		out.now = to
	}
}

func (out *output) nextEpoch() { out.epoch++ }

// emit dates an observation that has no time as of now.
func (out *output) emit(o timeline.Observation) (goOn bool) {
	if out.advance(o.At); o.At.IsZero() {
		o.At = out.now
	}
	out.hasRead = out.hasRead || o.Type != timeline.Noted
	chosen := out.chooser.choose(o)
	if o.Pod != nil {
		out.notePod(o, len(chosen) > 0)
	}
	for _, o := range chosen {
		if header := out.header; header != nil {
			out.header = nil
			out.send(timeline.Observation{At: o.At, Type: timeline.Began, Source: header})
		}
		out.send(o)
	}
	return !out.stopped
}

func (out *output) send(o timeline.Observation) {
	if o.Source != nil {
		o.Source = out.chooser.describe(*o.Source)
	}
	out.sent = o.At
	out.stopped = out.stopped || !out.yield(out.masker.Observation(o))
}

// end moves the timeline on to the end of the files, if their last observation came earlier.
func (out *output) end() {
	if out.began && out.now.After(out.sent) && !out.sent.IsZero() {
		out.send(timeline.Observation{At: out.now, Type: timeline.Ended})
	}
}

func (out *output) notePod(o timeline.Observation, isChosen bool) {
	name := nameOf(o.Pod)
	switch p := out.pods[name]; {
	case out.logged[name.Name] && p != nil:
		p.states, p.epoch = append(p.states, o), out.epoch
	case o.Type == timeline.Deleted && !out.logged[name.Name]:
		delete(out.pods, name)
	default:
		out.pods[name] = &podStates{[]timeline.Observation{o}, isChosen, out.epoch}
	}
}

func (out *output) notes() []timeline.Observation {
	var stale []string
	for name, p := range out.pods {
		if p.isChosen && p.epoch < out.epoch && p.states[len(p.states)-1].Type != timeline.Deleted {
			stale = append(stale, name.Name)
		}
	}
	if slices.Sort(stale); len(stale) == 0 {
		return nil
	}
	return []timeline.Observation{note("Only in earlier files, and perhaps changed or gone since: %s.", some(stale))}
}
