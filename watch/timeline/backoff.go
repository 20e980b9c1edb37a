package timeline

import (
	"cmp"
	"math/bits"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// The kubelet's defaults. A node can lower the first two.
const (
	firstBackOff = 10 * time.Second
	maxBackOff   = 300 * time.Second
	// BackOffReset is how long after a start the kubelet forgets its back-off.
	BackOffReset = 600 * time.Second
	// ReduceDefaultCrashLoopBackOffDecay puts these in place of the first two (kubelet.go, newCrashLoopBackOff).
	reducedFirstBackOff, reducedMaxBackOff = time.Second, time.Minute
	// Rounding allows for two status times in whole seconds.
	Rounding = 2 * time.Second
)

// Basis says how a back-off is known.
type Basis int

// The bases, weakest first.
const (
	NoBasis  Basis = iota // unknown
	Inferred              // from the runs seen and the kubelet's rules
	Stated                // in the kubelet's message
)

// BackOff is the least time the kubelet leaves between a finish and the next start.
type BackOff struct {
	Wait  time.Duration
	Basis Basis
}

// entry mirrors what the kubelet holds in memory for a container while a run goes on.
type entry struct {
	known bool
	next  time.Duration // 0: no entry, so the next restart is immediate
	limit time.Duration // the node's cap, once it has shown
	// isReduced means that the waits have shown the reduced decay.
	isReduced bool
	// hint is what next would be, by one measured wait that is not enough to go on.
	hint time.Duration
	// mayBeCapped means that the last step was not a default one, so it may be the node's cap.
	mayBeCapped bool
}

// unknown keeps only what has been learnt of the node.
func (e entry) unknown() entry { return entry{limit: e.limit, isReduced: e.isReduced} }

// steps returns the node's first back-off and its cap, as far as they have shown.
func (e entry) steps() (first, limit time.Duration) {
	if e.isReduced {
		return reducedFirstBackOff, cmp.Or(e.limit, reducedMaxBackOff)
	}
	return firstBackOff, cmp.Or(e.limit, maxBackOff)
}

func (e entry) doubled(wait time.Duration) entry {
	first, limit := e.steps()
	next := e.unknown()
	next.known, next.next = true, min(cmp.Or(2*wait, first), limit)
	return next
}

// showsReducedDecay reports whether a stated back-off has doubled to a power of two seconds, which no cap does.
func (e entry) showsReducedDecay(stated time.Duration) bool {
	isAPowerOfTwo := stated%time.Second == 0 && bits.OnesCount64(uint64(stated/time.Second)) == 1
	return e.known && stated == e.next && stated != e.limit && isAPowerOfTwo
}

// statedBackOff reads "back-off 1m20s restarting failed container=…".
func statedBackOff(w *corev1.ContainerStateWaiting) (time.Duration, bool) {
	if w == nil || w.Reason != "CrashLoopBackOff" {
		return 0, false
	}
	words := strings.Fields(w.Message)
	if len(words) < 2 || !strings.EqualFold(words[0], "back-off") {
		return 0, false
	}
	d, err := time.ParseDuration(words[1])
	return d, err == nil && d > 0 && d <= time.Hour
}

// backOffAfter returns the back-off that follows run r.
func backOffAfter(prev, r *Run) BackOff {
	ran, _ := r.Ran(time.Time{})
	switch {
	case !r.Ended:
		return BackOff{}
	case r.restartsAll, r.specChanged && r.stated == r.statedBeforeChange:
		return BackOff{0, Inferred}
	case r.stated > 0:
		return BackOff{r.stated, Stated}
	case ran > BackOffReset:
		return BackOff{0, Inferred}
	case !r.entry.known, r.entry.mayBeCapped:
		return BackOff{}
	case r.Cause.ByProbe() && prev != nil && r.Skipped == 0 && r.Finished.Sub(prev.Finished) > r.entry.next:
		// A probe kill and its restart share one sync, which measures from the run before.
		return BackOff{0, Inferred}
	}
	return BackOff{r.entry.next, Inferred}
}

// entryAfter returns the kubelet's entry once it has started r, which follows prev
// (kuberuntime_manager.go, doBackOff).
func entryAfter(prev, r *Run) entry {
	if r.Number == 0 {
		return entry{known: true}
	}
	if prev != nil && prev.restartsAll && r.Skipped == 0 { // the kubelet removes the container, and so finds none to back off from
		return prev.entry
	}
	wait, measured := waitBetween(prev, r)
	if !measured {
		return entry{}
	}
	e, served := prev.entry, prev.BackOff
	if served.Basis == Stated {
		e.limit, e.isReduced = limitShownBy(e, served.Wait), e.isReduced || e.showsReducedDecay(served.Wait)
	}
	restartedByProbe := prev.Cause.ByProbe() && served.Basis != Stated && wait <= Rounding
	expectedAtOnce := served.Basis == Inferred && served.Wait == 0
	switch {
	case entryWasForgotten(prev, r, wait):
		return e.doubled(0)
	case restartedByProbe:
		return e.afterProbeRestart(prev)
	case served.Basis == NoBasis, expectedAtOnce && wait > firstBackOff:
		return entryShownBy(wait, prev.Number, e)
	}
	return e.afterWait(wait, served)
}

// entryWasForgotten reports whether the kubelet dropped its entry, because the spec
// changed or ten minutes passed (kubelet_pods.go, HandlePodCleanups).
func entryWasForgotten(prev, r *Run, wait time.Duration) bool {
	if prev.specChanged && prev.BackOff.Basis != Stated {
		return true
	}
	ran, _ := prev.Ran(time.Time{})
	expired := r.attempted().Sub(prev.attempted()) > BackOffReset
	return expired && (ran > 0 || wait < prev.BackOff.Wait)
}

// afterProbeRestart follows a probe's kill and the restart in the same sync. After
// the first run there is no exited one to find, so the kubelet makes no entry.
func (e entry) afterProbeRestart(killed *Run) entry {
	if killed.Number == 0 || !e.known {
		return e
	}
	return e.doubled(e.next)
}

// afterWait follows a measured wait for a back-off that was known.
func (e entry) afterWait(wait time.Duration, served BackOff) entry {
	if wait >= served.Wait-Rounding {
		next := e.doubled(served.Wait)
		next.mayBeCapped = !isDefaultStep(served.Wait) && served.Wait != e.limit && served.Wait != e.next
		return next
	}
	// A wait cut short: the kubelet restarted and lost its entries.
	if served.Basis == Stated || wait <= Rounding {
		return e.doubled(0)
	}
	// That, or a node with a lower cap. The next message or wait will tell.
	return e.unknown()
}

// limitShownBy returns the node's cap as far as a stated back-off reveals it: a
// step that grew by less than double, or not at all, has met the cap.
func limitShownBy(e entry, stated time.Duration) time.Duration {
	grewLess := e.next > firstBackOff && stated < e.next && stated >= e.next/2
	stayedLow := stated < firstBackOff && stated == e.next/2
	// ReduceDefaultCrashLoopBackOffDecay starts at 1 s. Only a cap starts anywhere between.
	startedLow := e.next == firstBackOff && stated < firstBackOff && stated > time.Second
	if e.known && (grewLess || stayedLow || startedLow) {
		return stated
	}
	if stated > e.limit {
		return 0
	}
	return e.limit
}

// entryShownBy works the step out from the wait measured after a run. A kubelet restart
// can cut a wait to any length, and a node with a low cap gives waits that look like
// the first step. So one wait is enough only at the cap, or where the count agrees.
func entryShownBy(wait time.Duration, number int, e entry) entry {
	if wait <= 2*Rounding {
		return e.doubled(0)
	}
	for step := maxBackOff; step >= firstBackOff; step = stepBelow(step) {
		if wait < step-time.Second || wait > step+unknownKubelet.lateness(step) {
			continue
		}
		countAgrees := step > firstBackOff && step == nthStep(number)
		if step == maxBackOff || step == e.hint || countAgrees {
			return e.doubled(step)
		}
		hinted := e.unknown()
		hinted.hint = e.doubled(step).next
		return hinted
	}
	return e.unknown()
}

// nthStep returns the back-off after failure n, counted from 1, of an unbroken series.
func nthStep(n int) time.Duration {
	const doublingsToCap = 5
	return min(firstBackOff<<min(max(n-1, 0), doublingsToCap), maxBackOff)
}

func isDefaultStep(wait time.Duration) bool {
	step := maxBackOff
	for step > max(wait, firstBackOff) {
		step = stepBelow(step)
	}
	return step == wait
}

func stepBelow(step time.Duration) time.Duration {
	if step == maxBackOff {
		return 16 * firstBackOff
	}
	return step / 2
}

// Fits reports whether a measured wait is what this back-off gives on some kubelet.
func (b BackOff) Fits(wait time.Duration) bool {
	return wait >= b.Wait-time.Second && wait <= b.Wait+unknownKubelet.lateness(b.Wait)+Rounding
}
