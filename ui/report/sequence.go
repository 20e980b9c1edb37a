package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"podtimeline/ui/view"
	"podtimeline/watch/explain"
	"podtimeline/watch/timeline"
)

// weight is a moment's claim to a place in a short sequence.
type weight int

const (
	background weight = iota // the ordinary course of things
	effect                   // how ready a workload was, and what was done to it
	turn                     // a change, or the first of a kind of failure
)

// moment is an entry in the sequence of an incident.
type moment struct {
	at     time.Time
	weight weight
	// words have no full stop. quote is a log's line or an event's message.
	words, quote string
	// isRough means that at comes from a rounded age.
	isRough bool
	// times counts it with its repeats, which were on pods.
	times int
	pods  map[string]bool
}

func (m moment) sentence() string {
	words := strings.TrimSuffix(m.words, ".")
	switch {
	case len(m.pods) > 1:
		words += fmt.Sprintf(", the first of %d seen on %d pods", m.times, len(m.pods))
	case m.times > 1:
		words += fmt.Sprintf(", the first of %d seen", m.times)
	}
	if m.quote != "" {
		return words + ":"
	}
	return words + "."
}

// momentsOf returns what happened in a scene and has a date, in order of time.
func momentsOf(scene view.Scene) []moment {
	var moments []moment
	for _, w := range scene.Workloads {
		moments = append(moments, workloadMoments(scene, w)...)
	}
	moments = slices.Concat(moments, nodeMoments(scene), actMoments(scene.Timeline), podMoments(scene))
	moments = slices.DeleteFunc(moments, func(m moment) bool { return m.at.IsZero() })
	slices.SortStableFunc(moments, byTime)
	return moments
}

func byTime(a, b moment) int { return a.at.Compare(b.at) }

// weightiest keeps most of some moments in their order. Of equal weights it keeps the later.
func weightiest(moments []moment, most int) (kept []moment) {
	indices := make([]int, len(moments))
	for i := range indices {
		indices[i] = i
	}
	slices.SortFunc(indices, func(a, b int) int { return cmp.Or(cmp.Compare(moments[b].weight, moments[a].weight), b-a) })
	for _, i := range slices.Sorted(slices.Values(indices[:min(len(indices), most)])) {
		kept = append(kept, moments[i])
	}
	return kept
}

func workloadMoments(scene view.Scene, w *explain.Workload) []moment {
	moments := slices.Concat(changeMoments(w), readyMoments(w), jobMoments(w), controllerWarnings(w))
	if scene.Workload == w {
		return moments
	}
	isTroubled := slices.ContainsFunc(scene.Problems, func(p explain.Problem) bool { return p.Workload == w })
	for i := range moments {
		moments[i].words = w.Title() + ": " + moments[i].words
		if !isTroubled {
			moments[i].weight = background
		}
	}
	return moments
}

func changeMoments(w *explain.Workload) (moments []moment) {
	for _, r := range w.Revisions {
		m := moment{at: r.At, weight: turn, words: r.Name() + " began", quote: r.SharedCause()}
		if r.Rollback {
			m.words += ", " + r.RollbackWords()
		} else if changed := r.ChangedFromPrevious(); len(changed.Changes) > 0 {
			m.words += ", changing " + changed.Brief(explain.Hide)
		} else if r.Previous() == nil {
			m.weight = background
		}
		if by := r.By(); by != "" {
			m.words += ", by " + by
		}
		if m.quote != "" {
			m.words += ". Change-cause"
		}
		moments = append(moments, m)
	}
	for _, write := range w.ConfigWrites() {
		moments = append(moments, moment{at: write.At, weight: turn, words: "ConfigMap " + write.String()})
	}
	return moments
}

// readyMoments are when a workload came to have no pod ready, or all of them.
func readyMoments(w *explain.Workload) (moments []moment) {
	if !w.RollsOut() {
		return nil
	}
	for i, now := range w.Replicas.From(1) {
		switch before := w.Replicas.At(i - 1); {
		case now.Desired == 0:
		case now.Ready == 0 && before.Ready > 0:
			moments = append(moments, moment{at: now.At, weight: turn, words: fmt.Sprintf("0 of %d ready", now.Desired)})
		case now.Ready >= now.Desired && before.Ready < before.Desired:
			moments = append(moments, moment{at: now.At, weight: effect, words: fmt.Sprintf("%d of %d ready", now.Ready, now.Desired)})
		}
	}
	return moments
}

func jobMoments(w *explain.Workload) (moments []moment) {
	jobs := w.Jobs
	if w.Kind == "Job" {
		jobs = []*explain.Workload{w}
	}
	for _, job := range jobs {
		m := moment{at: job.Ended(), weight: effect, words: job.Standing()}
		if job.Outcome == explain.Failed {
			m.weight = turn
		}
		moments = append(moments, m)
	}
	return moments
}

// controllerWarnings has the first of each reason, those of pods that had gone included.
func controllerWarnings(w *explain.Workload) []moment {
	if !w.RollsOut() && len(w.Pods) > 0 { // its failure says the same
		return nil
	}
	var first firsts
	for _, e := range w.Warnings() {
		m := warningMoment("", e.Event)
		m.weight = effect
		first.add(e.Reason, "", m)
	}
	return first.moments
}

func nodeMoments(scene view.Scene) (moments []moment) {
	for _, node := range scene.TroubledNodes(scene.Pods) {
		name := "node/" + node.Name.Name
		for i, state := range node.States.From(0) {
			if len(state.Troubles) > 0 {
				moments = append(moments, moment{at: state.At, weight: turn, words: name + ": " + strings.Join(state.Troubles, ", ")})
			} else if i > 0 {
				moments = append(moments, moment{at: state.At, weight: effect, words: name + ": Ready"})
			}
		}
		moments = append(moments, moment{at: node.Rebooted(), weight: turn, words: name + " rebooted"})
	}
	return moments
}

func actMoments(t *timeline.Timeline) (moments []moment) {
	for _, act := range t.Acts.From(0) {
		moments = append(moments, moment{at: act.At, weight: effect, words: act.Object() + " " + act.Words()})
	}
	return moments
}
