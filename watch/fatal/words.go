package fatal

import (
	"regexp"
	"strings"
)

// Message returns what a line says, for a headline: without its time and, if it is JSON or
// logfmt, with only its message and its error.
func Message(text string) string {
	l := parse(text)
	return strings.Join(strings.Fields(l.message()), " ")
}

// varying matches a UUID, an IPv6 address, the random end of a pod's name, or a word with a digit in it.
var varying = regexp.MustCompile(`(?i)\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\[[0-9a-f]*:[0-9a-f:]+\]|` +
	`-[b-df-hj-np-tv-z2-9]{5}\b|((status|code|errno|error|http|sqlstate)[ :="]+)?\b[a-z0-9]*\d[a-z0-9]*\b`)

// telling matches those of them that tell one failure from another: a status, or a name such as "s3" or "x509".
var telling = regexp.MustCompile(`(?i)^([a-z]+[ :="]+\w{1,5}|[a-z]{1,4}\d{1,3})$`)

// Masked returns text with its times, ids, addresses and ports replaced by "#".
func Masked(text string) string {
	return varying.ReplaceAllStringFunc(withoutColours(text), func(match string) string {
		if telling.MatchString(match) {
			return match
		}
		return "#"
	})
}
