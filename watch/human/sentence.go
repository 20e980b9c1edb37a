package human

import "strings"

// shortened makes a message from the cluster fit in a sentence.
func shortened(message string) string {
	const most = 300
	text := []rune(strings.TrimRight(strings.Join(strings.Fields(message), " "), ". "))
	if len(text) > most {
		return string(text[:most]) + "…"
	}
	return string(text)
}

// Because appends a message to a clause and ends the sentence.
func Because(clause, message string) string {
	if message = shortened(message); message != "" {
		return clause + ": " + message + "."
	}
	return clause + "."
}

// AsSubject returns a container's name as a sentence can begin with it. One letter alone would read as a slip.
func AsSubject(container string) string {
	if len(container) == 1 {
		return "Container " + container
	}
	return container
}
