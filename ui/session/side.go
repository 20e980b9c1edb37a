package session

// Side is one of several replays that are shown on one axis, each from its own start.
type Side struct {
	*Replay
	Label string
}
