package diagnose

var _ = register(rule[who]{
	Code:      "clock-step",
	Rank:      degraded + 9,
	Container: checkClockStep,
	Words:     wordClockStep,
})

func checkClockStep(c container) *who {
	if r := c.LastEnded(); r == nil || !r.ClockStepped() {
		return nil
	}
	return new(c.who())
}

func wordClockStep(f who) Finding {
	return Finding{
		Summary: "The last run of " + f.name + " ends before it starts, so the node's clock stepped.",
		Next:    advice("Check time sync on the node; that run's length is unknown."),
	}
}
