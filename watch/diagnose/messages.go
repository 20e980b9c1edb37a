package diagnose

import (
	"slices"
	"strings"
)

// sign is a row in a table of upstream's messages: the phrases, in lower case, that show one cause, and what to do about it.
type sign struct {
	detail  string
	phrases []string
	next    Step
}

// firstShown returns the first sign that a message shows, or the zero sign.
func firstShown(signs []sign, message string) sign {
	message = strings.ToLower(message)
	for _, s := range signs {
		if mentions(message, s.phrases) {
			return s
		}
	}
	return sign{}
}

func mentions(text string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// rootError cuts the layers of wrapping off the error of a pull or a probe, each of which repeats the image or the address.
func rootError(message string) string {
	if i := strings.LastIndex(message, `": `); i >= 0 {
		return message[i+len(`": `):]
	}
	return message
}

// startFailure cuts the runtime's layers of wrapping off a start error (runc's libcontainer/container_linux.go).
func startFailure(message string) string {
	for _, wrapping := range []string{"unable to start container process: ", "error during container init: "} {
		if _, rest, ok := strings.Cut(message, wrapping); ok {
			message = rest
		}
	}
	return strings.TrimSuffix(message, ": unknown")
}

// limitTooLow is what a runtime says when the limit leaves it no room to start a process (runc's libcontainer/process_linux.go).
var limitTooLow = []string{"container init was OOM-killed", "memory limit too low"}
