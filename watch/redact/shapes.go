package redact

import (
	"regexp"
	"strings"
)

// span is where a credential stands in a text.
type span struct {
	from, to int
	// isPassword means that the same value is worth seeking where it has no shape.
	isPassword bool
	// needsQuotes is set for a number in JSON, which must stay JSON.
	needsQuotes bool
	// mayGoOn means that only its start has been read. It ends at quote, if it has one.
	mayGoOn bool
	quote   string
}

func (s span) in(text string) string { return text[s.from:s.to] }

// word is a run of letters, digits and "_-." in a text.
type word struct {
	text     string
	from, to int
}

func (w word) String() string { return w.text[w.from:w.to] }
func (w word) before() string { return w.text[:w.from] }
func (w word) after() string  { return w.text[w.to:] }

// find returns the credentials in a text, in order. It reads the text once, and by
// hand: regular expressions made the replay of a long log several times slower.
func find(text string) (found []span) {
	for i := 0; i < len(text); {
		if !isInWord(text[i]) {
			if s, isFound := dsnPassword(text, i); isFound {
				found = append(found, s)
			}
			i = afterPunctuation(text, i)
			continue
		}
		w := word{text, i, i + 1}
		for w.to < len(text) && isInWord(text[w.to]) {
			w.to++
		}
		i = w.to
		if s, isFound := credentialAt(w); isFound {
			if s.mayGoOn {
				s.to = s.endIn(text)
			}
			found, i = append(found, s), max(i, s.to)
		}
	}
	return found
}

func afterPunctuation(text string, i int) int {
	switch {
	case text[i] == '\x1b':
		return max(afterColours(text, i), i+1)
	case text[i] != '\\':
		return i + 1
	case strings.HasPrefix(text[i:], `\u00`):
		return i + len(`\u0026`)
	case strings.HasPrefix(text[i:], `\n`), strings.HasPrefix(text[i:], `\t`):
		return i + len(`\n`)
	}
	return i + 1
}

// credentialAt returns the credential that a word is, or leads to.
func credentialAt(w word) (_ span, found bool) {
	if s, isOne := tokenAt(w); isOne {
		return s, true
	}
	switch after := w.after(); {
	case w.text[w.from] == '-' && w.to-w.from > 1:
		return flagValue(w)
	case after == "":
		return span{}, false
	case strings.HasPrefix(after, "://"):
		return urlPassword(w.text, w.to+len("://"))
	case strings.HasPrefix(after, `:\/\/`): // as PHP writes JSON
		return urlPassword(w.text, w.to+len(`:\/\/`))
	case after[0] == ' ' && w.to-w.from == len("bearer") && strings.EqualFold(w.String(), "bearer"):
		s, _ := valueAt(w.text, afterBlanks(w.text, w.to))
		return s, isCredential(secret, s.in(w.text)) && !isPlainWord(s.in(w.text)) && !parameter.MatchString(s.in(w.text))
	}
	return keyValue(w)
}

// parameter matches the start of `realm="x"`.
var parameter = regexp.MustCompile(`^[a-z_]{1,10}=($|[^=])`)

func isPlainWord(text string) bool {
	const longest = 15
	return len(text) <= longest && all(text, isLetter)
}

// longestAuthority bounds the search for the "@" of each URL.
const longestAuthority = 1024

var port = regexp.MustCompile(`^\d+[/?,;)]`)

// urlPassword reads the URL whose authority begins at from. People leave "@", "/" and "#" in passwords unescaped.
func urlPassword(text string, from int) (_ span, found bool) {
	rest := text[from:min(len(text), from+longestAuthority)]
	rest = rest[:skip(rest, 0, func(c byte) bool { return c > ' ' && c != '"' })]
	at := strings.IndexByte(rest, '@')
	if at < 0 || strings.HasPrefix(rest[at:], "@sha256:") {
		return span{}, false
	}
	user, secret, hasPassword := strings.Cut(rest[:lastAt(rest, at)], ":")
	if strings.ContainsAny(user, "/?[") || port.MatchString(secret) {
		return span{}, false
	}
	if !hasPassword {
		const shortestToken = 20 // as in https://TOKEN@host
		return span{from: from, to: from + len(user)}, len(user) >= shortestToken && looksRandom(user) && all(user, isAlphanumeric)
	}
	from += len(user) + len(":")
	return span{from: from, to: from + len(secret), isPassword: secret != user}, secret != "" && !isStandIn(secret)
}

// lastAt returns the last "@" before a query or the next URL, leaving out those of an npm scope and a digest.
func lastAt(url string, at int) int {
	for i := at; i < len(url) && url[i] != '?' && url[i] != ','; i++ {
		if url[i] == '@' && !endsWith(url[:i], "/") && !strings.HasPrefix(url[i:], "@sha256:") {
			at = i
		}
	}
	return at
}

// dsnPassword reads "user:password@tcp(host)", as Go's MySQL driver takes it, back from the "@".
func dsnPassword(text string, at int) (_ span, found bool) {
	if text[at] != '@' || !strings.HasPrefix(text[at:], "@tcp(") && !strings.HasPrefix(text[at:], "@unix(") {
		return span{}, false
	}
	start := max(at-longestJudged, 0)
	start += strings.LastIndexAny(text[start:at], " \t\n\"'\x00") + 1
	_, secret, _ := strings.Cut(text[start:at], ":")
	isInAURL := strings.HasPrefix(secret, "//")
	return span{from: at - len(secret), to: at, isPassword: true}, secret != "" && !isStandIn(secret) && !isInAURL
}
