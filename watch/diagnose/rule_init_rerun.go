package diagnose

var _ = register(rule[who]{
	Code:      "init-rerun",
	Rank:      degraded + 7,
	Container: checkInitRerun,
	Words:     wordInitRerun,
})

func checkInitRerun(c container) *who {
	if !c.goesOn() || !c.pod.Rerun(c.Container, c.Runs.Last()) {
		return nil
	}
	return new(c.who())
}

func wordInitRerun(f who) Finding {
	return Finding{
		Summary: f.says("is running again although the app has already started."),
		Next:    advice("Check the node: init reruns when the kubelet loses its record of it."),
	}
}
