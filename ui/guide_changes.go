package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"

	"podtimeline/ui/draw"
	"podtimeline/watch/recording"
	"podtimeline/watch/timeline"
)

// podField is one of the few fields of a pod that a scenario is about.
type podField struct {
	name, value string
	// initial is what the field amounts to before it is set.
	initial string
}

// podFields lists them, the most telling first.
func podFields(p *corev1.Pod) (fields []podField) {
	const shortUID = 8
	fields = append(fields, podField{name: "uid", value: string(p.UID)[:min(len(p.UID), shortUID)]})
	if p.DeletionTimestamp != nil {
		fields = append(fields, podField{name: "deletionTimestamp", value: "set"})
	}
	fields = append(fields, podField{name: "phase", value: string(p.Status.Phase)}, podField{name: "reason", value: p.Status.Reason})
	for _, c := range slices.Concat(p.Status.InitContainerStatuses, p.Status.ContainerStatuses) {
		fields = append(fields,
			podField{name: c.Name + ".state", value: stateInBrief(c.State)},
			podField{name: c.Name + ".restartCount", value: strconv.Itoa(int(c.RestartCount)), initial: "0"},
		)
	}
	for _, c := range p.Status.Conditions {
		switch {
		case c.Type == corev1.PodScheduled && c.Reason != "":
			fields = append(fields, podField{name: string(c.Type), value: fmt.Sprintf("%s (%s)", c.Status, c.Reason)})
		case c.Type == corev1.PodInitialized || c.Type == corev1.PodReady:
			fields = append(fields, podField{name: string(c.Type), value: string(c.Status), initial: string(corev1.ConditionFalse)})
		}
	}
	return append(fields, podField{name: "nodeName", value: p.Spec.NodeName})
}

func stateInBrief(s corev1.ContainerState) string {
	switch {
	case s.Terminated != nil:
		return fmt.Sprintf("terminated (%s, %d)", s.Terminated.Reason, s.Terminated.ExitCode)
	case s.Running != nil:
		return "running"
	case s.Waiting != nil && s.Waiting.Reason != "":
		return "waiting (" + s.Waiting.Reason + ")"
	}
	return "waiting"
}

// changedFields has an item for each field that differs.
func changedFields(before, after *corev1.Pod) (items []draw.Line) {
	was := map[string]string{}
	for _, f := range podFields(before) {
		was[f.name] = f.value
	}
	for _, f := range podFields(after) {
		if f.value == cmp.Or(was[f.name], f.initial) || f.value == "" {
			continue
		}
		item := draw.Text(draw.Accent, f.name+" ")
		if was[f.name] != "" {
			item = item.Add(draw.Muted, was[f.name]+" → ")
		}
		items = append(items, item.Add(draw.Plain, f.value))
	}
	return items
}

// podChanges remembers the last two states compared, by their numbers in the journal.
type podChanges struct {
	journal  *recording.Journal
	from, to int
	items    []draw.Line
}

func (c *podChanges) between(journal *recording.Journal, from, to int) []draw.Line {
	if c.journal == journal && c.from == from && c.to == to {
		return c.items
	}
	*c = podChanges{journal: journal, from: from, to: to}
	before, errBefore := journal.At(from)
	after, errAfter := journal.At(to)
	if err := cmp.Or(errBefore, errAfter); err != nil {
		c.items = []draw.Line{draw.Text(draw.Muted, "(what changed cannot be shown: "+err.Error()+")")}
	} else {
		c.items = changedFields(before.Pod, after.Pod)
	}
	return c.items
}

// versionAt returns the state that the pod of this name was in at a time, or else its first.
func versionAt(lives []*timeline.Pod, at time.Time) *timeline.Version {
	for _, life := range slices.Backward(lives) {
		if i := life.Versions.Search(func(v *timeline.Version) bool { return v.At.After(at) }); i > 0 {
			return life.Versions.At(i - 1)
		}
	}
	return lives[0].Versions.At(0)
}
