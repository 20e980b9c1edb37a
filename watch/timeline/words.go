package timeline

import (
	"strings"

	"podtimeline/watch/human"
)

func (l MemoryLimit) String() string {
	switch {
	case !l.Known:
		return "its limit then is unknown"
	case l.Quantity == "":
		return "no limit set"
	}
	return "limit " + l.Quantity
}

// Ending says in a few words how the run ended.
func (r *Run) Ending() string {
	words := map[Cause]string{
		Liveness:   "liveness probe",
		Startup:    "startup probe",
		StartError: "postStart hook",
		Evicted:    "evicted",
		Deadline:   "deadline",
		Stopped:    "stopped",
		Unknown:    "cause unknown",
	}[r.Cause]
	switch {
	case !r.Ended:
		return "running"
	case r.NeverStarted():
		return "could not start"
	case !r.Exited && r.Cause == Unknown:
		return "vanished"
	case !r.Exited:
		return words
	case r.ClockStepped():
		words = "clock stepped"
	case words == "":
		return strings.TrimSpace("exit " + human.ExitCode(r.ExitCode) + " " + r.Reason)
	}
	return words + ", exit " + human.ExitCode(r.ExitCode)
}

// rootError cuts the layers of wrapping off the error of a pull or a probe, each
// of which repeats the image or the address.
func rootError(message string) string {
	if i := strings.LastIndex(message, `": `); i >= 0 {
		return message[i+len(`": `):]
	}
	if strings.HasPrefix(message, "Back-off pulling image") {
		return ""
	}
	return message
}

// startFailure cuts the runtime's layers of wrapping off a start error.
func startFailure(message string) string {
	for _, wrapping := range []string{"unable to start container process: ", "error during container init: "} {
		if _, rest, ok := strings.Cut(message, wrapping); ok {
			message = rest
		}
	}
	return strings.TrimSuffix(message, ": unknown")
}
