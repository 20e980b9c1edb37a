package report

import (
	"cmp"
	"slices"

	"podtimeline/ui/draw"
	"podtimeline/ui/view"
	"podtimeline/watch/diagnose"
	"podtimeline/watch/evidence"
	"podtimeline/watch/fatal"
	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

// mostRunsRead is how far back a container's failures are looked for.
const mostRunsRead = 1000

// firsts keeps the earliest moment of each kind, and counts the rest.
type firsts struct {
	moments []moment
	indices map[string]int
}

func (f *firsts) add(kind, pod string, m moment) {
	if m.at.IsZero() {
		return
	}
	if f.indices == nil {
		f.indices = map[string]int{}
	}
	i, found := f.indices[kind]
	if !found {
		m.pods = map[string]bool{pod: true}
		f.indices[kind], f.moments = len(f.moments), append(f.moments, m)
		return
	}
	first := &f.moments[i]
	first.times += m.times
	first.pods[pod] = true
	if m.at.Before(first.at) {
		first.at, first.quote, first.isRough = m.at, m.quote, m.isRough
	}
}

// podMoments has the first of each kind of failure and warning, and the life of a pod that is alone.
func podMoments(scene view.Scene) []moment {
	var first firsts
	for _, pod := range scene.Subjects {
		lead := whose(scene, pod)
		for _, life := range pod.Lives {
			for _, c := range life.Containers {
				first.addFailures(lead, life, c)
			}
			first.addWarnings(lead, life, len(pod.Findings) > 0)
		}
	}
	if scene.IsOfOnePod() {
		return append(lifeMoments(scene.Subjects[0]), first.moments...)
	}
	return first.moments
}

// whose tells a pod's group from the others in the scene. It ends in a colon, or is empty.
func whose(scene view.Scene, pod view.Subject) string {
	switch {
	case scene.IsOfOnePod():
		return ""
	case scene.Workload == nil:
		return cmp.Or(pod.Belonging(), pod.Pod.Name.Name) + ": "
	case pod.Place.Revision != nil:
		return pod.Place.Revision.Name() + ": "
	}
	return ""
}

func (f *firsts) addFailures(lead string, p *timeline.Pod, c *timeline.Container) {
	for _, r := range c.Runs.From(c.Runs.Len() - mostRunsRead) {
		if !r.Failed() || c.Kind == timeline.Ephemeral {
			continue
		}
		words := lead + human.AsSubject(c.Name) + " ended (" + r.Ending() + ")"
		kind := p.Name.Namespace + words + fatal.WithoutTimesAndIDs(r.Fatal.Text)
		f.add(kind, p.Name.Name, moment{at: r.Finished, weight: turn, words: words, quote: fatalMessage(r.Fatal.Text), times: 1})
	}
}

func (f *firsts) addWarnings(lead string, p *timeline.Pod, isTroubled bool) {
	for _, e := range p.Events {
		followsAFailure := e.Reason == "BackOff" && !p.Lacks(evidence.Status)
		repeatsAPull := e.Message == "Error: ErrImagePull" || e.Message == "Error: ImagePullBackOff"
		isRoutine := e.Reason == "Unhealthy" && (!isTroubled || hasRestarted(p))
		if e.Warning && !followsAFailure && !repeatsAPull && !isRoutine {
			f.add(p.Name.Namespace+lead+e.Reason, p.Name.Name, warningMoment(lead, e))
		}
	}
}

func hasRestarted(p *timeline.Pod) bool {
	return slices.ContainsFunc(p.Containers, func(c *timeline.Container) bool { return c.Restarts > 0 })
}

func warningMoment(lead string, e timeline.Event) moment {
	const longest = 140
	message := draw.Elide(draw.Clean(view.EventMessage(e.Message)), longest) // the cause tends to come last
	return moment{at: e.First, weight: turn, words: lead + e.Reason + " warning", quote: message, isRough: e.Within > 0, times: e.Count}
}

func lifeMoments(pod view.Subject) (moments []moment) {
	for _, life := range pod.Lives {
		if life.Lacks(evidence.Status) { // it has only a first sign of life
			continue
		}
		created := life.CreationTime()
		moments = append(moments, moment{at: created, words: "The pod was created"})
		if took, wasReady := life.TimeToReady(); wasReady && !created.IsZero() {
			moments = append(moments, moment{at: created.Add(took), weight: effect, words: "It became ready"})
		}
		for _, c := range life.Containers {
			if r, recovered := diagnose.RecoveryOf(life, c, pod.Timeline.Now); recovered {
				moments = append(moments, moment{at: r.At, weight: turn, words: human.AsSubject(c.Name) + " began the run in which it recovered"})
			}
		}
		if !life.GoneUnseen && !life.Left {
			moments = append(moments, moment{at: life.Gone, weight: effect, words: "It was deleted"})
		}
	}
	return moments
}
