package ui

import (
	"cmp"

	"podtimeline/watch/diagnose"
	"podtimeline/watch/explain"
	"podtimeline/watch/timeline"
)

// bell counts the times that a watch has gained a problem.
type bell struct {
	rings int
	// known is nil until the first look, whose problems were there before the watch.
	known map[trouble]bool
}

// trouble is what stays the same while a problem repeats or spreads to more pods.
type trouble struct {
	problemOwner
	container string
	code      diagnose.Code
}

// problemOwner is a revision of a workload, or a pod that has no owner.
type problemOwner struct {
	namespace, name string
	revision        int64
}

// notice rings once if the story has any problem that is new.
func (b *bell) notice(story *explain.Story) {
	troubles := troublesIn(story)
	if b.known != nil && b.lacksAny(troubles) {
		b.rings++
	}
	// A problem can drop out of sight between two runs, or while its pod is replaced.
	unready := unreadyIn(story)
	for old := range b.known {
		if unready[old.problemOwner] {
			troubles[old] = true
		}
	}
	b.known = troubles
}

func (b *bell) lacksAny(troubles map[trouble]bool) bool {
	for t := range troubles {
		if !b.known[t] {
			return true
		}
	}
	return false
}

func troublesIn(story *explain.Story) map[trouble]bool {
	troubles := map[trouble]bool{}
	for _, problem := range story.Problems {
		code := lastingCode(problem)
		if len(problem.Pods) == 0 {
			troubles[trouble{ownerAt(problem.Place, problem.Namespace, problem.Node), problem.Container, code}] = true
		}
		for _, p := range problem.Pods {
			troubles[trouble{ownerOfPod(story, p), problem.Container, code}] = true
		}
	}
	return troubles
}

// lastingCode gives all of a container's deaths one code. Their own changes
// when a failure becomes a loop, and when an event names the cause.
func lastingCode(p explain.Problem) diagnose.Code {
	isOfDeaths := p.Times > 0 || p.Code == diagnose.Failed
	if isOfDeaths && p.Code != diagnose.JobFailed {
		return diagnose.CrashLoop
	}
	return p.Code
}

func unreadyIn(story *explain.Story) map[problemOwner]bool {
	unready := map[problemOwner]bool{}
	for _, p := range story.Pods {
		if !p.Done() && !p.Ready() {
			unready[ownerOfPod(story, p)] = true
		}
	}
	return unready
}

func ownerOfPod(story *explain.Story, p *timeline.Pod) problemOwner {
	return ownerAt(story.Place(p), p.Name.Namespace, p.Name.Name)
}

// ownerAt goes by name only where there is no owner.
func ownerAt(place explain.Place, namespace, name string) problemOwner {
	s := problemOwner{namespace: namespace, name: cmp.Or(place.Owner, name)}
	if place.Revision != nil {
		s.revision = place.Revision.Number
	}
	return s
}
