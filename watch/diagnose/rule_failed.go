package diagnose

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/evidence"
	"podtimeline/watch/human"
	"podtimeline/watch/timeline"
)

// Failed is for a failure that is not a loop.
var Failed = register(rule[failure]{
	Code:      "failed",
	Rank:      dies + 5,
	Needs:     evidence.Columns,
	Death:     checkFailed,
	Otherwise: checkPodFailed,
	Words:     wordFailed,
})

type failure struct {
	ending
	isFinal, restartsAll bool
	// ofThePod means that only its phase says so, with the message.
	ofThePod bool
	message  string
}

func checkFailed(d death) *failure {
	if !d.endedByItself() || d.run.Cause == timeline.Completed && !d.restartsAll() {
		return nil
	}
	return &failure{ending: d.ending(), isFinal: d.isFinal(), restartsAll: d.restartsAll()}
}

// A pod that is stopped ends in one phase or the other, by how its containers took the signal.
func checkPodFailed(p *pod) *failure {
	wasStopped := func(c *timeline.Container) bool {
		return c.Kind == timeline.App && c.Runs.Len() > 0 && c.Runs.Last().Cause == timeline.Stopped
	}
	if p.Object.Status.Phase != corev1.PodFailed || !p.DeleteAsked.IsZero() || slices.ContainsFunc(p.Containers, wasStopped) {
		return nil
	}
	return &failure{ofThePod: true, message: p.Object.Status.Message}
}

func wordFailed(f failure) Finding {
	found := Finding{Summary: f.says("%s.", f.how()), Next: f.nextStep(), Death: f.Death}
	switch {
	case f.ofThePod:
		found.Summary, found.Message = human.Because("The pod has failed, and no container's status says why", f.message), f.message
		found.Next = advice("Read its events, and its node's kubelet's log.")
	case f.restartsAll:
		found.Summary = f.says("%s, and its restart rule restarts all the containers.", f.how())
	case f.isFinal:
		found.Summary = f.says("%s and will not be restarted.", f.how())
	}
	return found
}
