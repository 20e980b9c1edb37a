package human

import (
	"fmt"
	"strings"
)

// Shortened cuts the middle out of a text of more than some characters. An error's cause is often at its end.
func Shortened(text string, most int) string {
	runes := []rune(text)
	if len(runes) <= most {
		return text
	}
	head := max(most/3, 0)
	return strings.TrimSpace(string(runes[:head])) + " … " + strings.TrimSpace(string(runes[len(runes)-max(most-head-len("   "), 0):]))
}

// Because appends a message to a clause and ends the sentence.
func Because(clause, message string) string {
	const longest = 300
	if message = strings.TrimRight(strings.Join(strings.Fields(message), " "), ". "); message != "" {
		return clause + ": " + Shortened(message, longest) + "."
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

// List names the first few of some items, and counts the rest.
func List[T ~string](items []T, most int) string {
	var named []string
	for _, item := range items[:min(len(items), most)] {
		named = append(named, string(item))
	}
	if more := len(items) - most; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(named, ", "), more)
	}
	return strings.Join(named, ", ")
}
