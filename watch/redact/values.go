package redact

import (
	"regexp"
	"strings"

	"podtimeline/watch/timeline"
)

func isLower(c byte) bool        { return c >= 'a' && c <= 'z' }
func isUpper(c byte) bool        { return c >= 'A' && c <= 'Z' }
func isLetter(c byte) bool       { return isLower(c) || isUpper(c) }
func isDigit(c byte) bool        { return c >= '0' && c <= '9' }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }
func isInWord(c byte) bool       { return wordBytes[c] }
func isBlank(c byte) bool        { return c == ' ' || c == '\t' }

var wordBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = isAlphanumeric(byte(c)) || c == '_' || c == '-' || c == '.'
	}
	return table
}()

// skip returns the first index from i on whose byte fails a test.
func skip(text string, i int, passes func(byte) bool) int {
	for i < len(text) && passes(text[i]) {
		i++
	}
	return i
}

func all(text string, passes func(byte) bool) bool { return skip(text, 0, passes) == len(text) }

func some(text string, passes func(byte) bool) bool {
	return !all(text, func(c byte) bool { return !passes(c) })
}

var (
	// literals say that there is no credential, or whether there is one.
	literals = setOf("true false yes no on off null nil none undefined empty unset redacted masked hidden filtered")
	// prose is what messages and usage texts put after "password:" or "--token".
	prose = setOf(`is was has must should may can cannot not or and to for with in of if the a an flag option argument parameter
		instead requires required missing invalid incorrect wrong expired denied failed error unauthorized forbidden unknown
		timeout eof ok exiting aborting server set provided given string value text`)

	// reference matches a value that stands for another: $(NAME), ${NAME}, $NAME, {{ .name }}, %s, <name>, or a call in a program.
	reference = regexp.MustCompile(`^(\$[({]|\$[A-Z_][A-Z0-9_]*$|\$\d$|\{\{|%([sv]$|\()|<[\w -]+>?$|` +
		`(self|this|config|settings|process\.env)\.\w|[a-zA-Z_]+(\.[a-zA-Z_]+)+[(\[]|[a-zA-Z_]+\(\)?$)`)
	// location matches a file or a URL. Capitals tell base64 that happens to begin with a slash.
	location = regexp.MustCompile(`^([.~]?(/[a-z0-9_.-]+)+/?$|[a-z][a-z0-9+:]*://)`)
)

// isCredential reports whether a value under a name is one.
func isCredential(c certainty, value string) bool {
	const shortestSecretNumber = 10
	switch {
	case c == notSecret, !some(value, isAlphanumeric), isStandIn(value), location.MatchString(value):
		return false
	case c == perhapsSecret:
		return looksRandom(value)
	case c == secret && all(value, isDigit):
		return len(value) >= shortestSecretNumber
	}
	return true
}

func isStandIn(value string) bool {
	isMasked := strings.HasPrefix(value, timeline.Masked) || strings.HasPrefix(value, timeline.Omitted)
	return isMasked || literals[strings.ToLower(strings.Trim(value, "[]<>()*"))] || reference.MatchString(value)
}

func looksRandom(value string) bool {
	const shortest = 8
	return len(value) >= shortest && some(value, isLetter) && some(value, isDigit) && !strings.ContainsAny(value, " \n")
}

// argumentEnd stands between a command's arguments while they are searched as one text.
const argumentEnd = '\x00'

// longestJudged bounds what is read of a value to judge it, since one that is no credential is read again from each of its words.
const longestJudged = 256

// wrappers are what languages print around a string: Python's bytes, and Rust's options.
var wrappers = regexp.MustCompile(`^(b|Some\()\\?["']`)

// valueAt returns the value that begins at i, without its quotes.
func valueAt(text string, i int) (_ span, quoted bool) {
	if wrapper := wrappers.FindString(text[i:min(len(text), i+len(`Some(\"`))]); wrapper != "" {
		i += len(strings.TrimRight(wrapper, `\"'`))
	}
	s := span{from: i}
	for _, quote := range []string{`"`, `'`, `\"`, "`"} {
		if strings.HasPrefix(text[i:], quote) {
			s = span{from: i + len(quote), quote: quote}
		}
	}
	s.to = s.endIn(text[:min(len(text), s.from+longestJudged)])
	s.mayGoOn = s.to-s.from > longestJudged/2
	return s, s.quote != ""
}

func (s span) endIn(text string) int {
	if s.quote != "" {
		return closingQuote(text, s.from, s.quote)
	}
	return bareValueEnd(text, s.from)
}

func closingQuote(text string, i int, quote string) int {
	for ; i < len(text) && text[i] != '\n' && text[i] != argumentEnd && !strings.HasPrefix(text[i:], quote); i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return min(i, len(text))
}

// bareValueEnd leaves out the punctuation after a value, and the next pair of a query or a connection string.
func bareValueEnd(text string, from int) int {
	to := from
	for to < len(text) && !endsAValue(text[to:]) {
		to++
	}
	return from + len(strings.TrimRight(text[from:to], ",;.)]}"))
}

func endsAValue(rest string) bool {
	switch c := rest[0]; c {
	case '&', ';', ',':
		const longestKey = 64
		rest = rest[:min(len(rest), longestKey)]
		keyEnd := skip(rest, 1, func(c byte) bool { return isInWord(c) || isBlank(c) })
		return keyEnd < len(rest) && (rest[keyEnd] == '=' || rest[keyEnd] == ':')
	case '\\': // the escapes of a line in JSON
		return len(rest) > 1 && strings.IndexByte(`"nrtu`, rest[1]) >= 0
	case '<':
		return strings.HasPrefix(rest, "</")
	case '\'': // which can be in a password, and then has more of it after
		return len(rest) == 1 || !isAlphanumeric(rest[1])
	default:
		return c <= ' ' || c == '"' || c == '`'
	}
}

// afterColours skips escape sequences, which the screen leaves out and so joins what they part.
func afterColours(text string, i int) int {
	for strings.HasPrefix(text[i:], "\x1b[") {
		i = min(skip(text, i+2, func(c byte) bool { return isDigit(c) || c == ';' })+1, len(text))
	}
	return i
}

func afterBlanks(text string, i int) int {
	return afterColours(text, skip(text, afterColours(text, i), isBlank))
}
