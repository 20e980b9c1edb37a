package redact

import (
	"regexp"
	"strings"

	"podtimeline/watch/timeline"
)

// pair is a name that may be a secret's, and what follows it.
type pair struct {
	key       word
	certainty certainty
	// keyIsQuoted is true of JSON, and of a name that a message quotes.
	keyIsQuoted bool
}

// keyValue reads what follows a key: k=v, k: v, "k": "v", k => v, <k>v</k>, or a name and a value as Kubernetes lists them.
func keyValue(key word) (_ span, found bool) {
	text := key.text
	afterQuote := skip(text, key.to, func(c byte) bool { return c == '"' || c == '\'' || c == '\\' || c == ']' })
	i := afterBlanks(text, afterQuote)
	if i == len(text) || !followsAKey(text[i]) {
		return span{}, false
	}
	p := pair{key, certaintyOfKey(key), afterQuote > key.to}
	rest := text[i:]
	switch {
	case p.certainty == notSecret, strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "::"):
		return span{}, false
	case strings.HasPrefix(rest, "=>"), strings.HasPrefix(rest, ":="):
		return p.assigned(afterBlanks(text, i+2))
	case rest[0] == '=' && i > afterQuote && text[afterQuote] == ' ': // "k = v", where "k= v" would be an empty value
		return p.assigned(afterBlanks(text, i+1))
	case rest[0] == '=', rest[0] == '>' && endsWith(key.before(), "<"):
		return p.assigned(afterColours(text, i+1))
	case rest[0] == ':':
		return p.afterColon(i + 1)
	}
	if field := valueField.FindString(rest); field != "" {
		return p.assigned(i + len(field))
	}
	return span{}, false
}

func followsAKey(c byte) bool { return c == '=' || c == ':' || c == '>' || c == ',' || c == '\n' }

func endsWith(text, anyOf string) bool {
	return text != "" && strings.IndexByte(anyOf, text[len(text)-1]) >= 0
}

var valueField = regexp.MustCompile(`^[,\n]\s{0,40}[\\"]{0,2}[vV]alue[\\"]{0,2}: ?`)

// secretParameters are secret only in a URL's query.
var secretParameters = setOf("key sig signature auth code")

// certaintyOfKey also goes by what stands before the key.
func certaintyOfKey(key word) certainty {
	before := key.before()
	switch {
	case endsWith(before, "?&") && secretParameters[strings.ToLower(key.String())]:
		return secret
	case endsWith(before, " ") && strings.EqualFold(key.text[max(key.from-len("api "), 0):key.to], "api key"):
		return secret
	}
	return certaintyOf(key.String())
}

var (
	schemes = setOf("bearer basic token apikey negotiate ntlm digest oauth bot ssws hoba aws4-hmac-sha256")
	// objectName matches a Secret's name as controllers log it.
	objectName = regexp.MustCompile(`^[a-z0-9-]+/[a-z0-9.-]+$`)
)

// assigned returns a value that is surely the key's.
func (p pair) assigned(i int) (_ span, found bool) {
	text := p.key.text
	s, quoted := valueAt(text, i)
	if inBraces, _, isClosed := strings.Cut(text[i:min(len(text), i+longestAuthority)], "}"); isClosed && odbcValue.MatchString(inBraces) {
		s.to = i + len(inBraces) + len("}")
	}
	if credential, hasScheme := afterScheme(text, s, quoted); hasScheme {
		return credential, isCredential(password, credential.in(text)) && !prose[strings.ToLower(credential.in(text))]
	}
	value := s.in(text)
	namesASecret := strings.HasPrefix(strings.TrimPrefix(text[s.to:], `"`), " not found") ||
		strings.EqualFold(p.key.String(), "secret") && objectName.MatchString(value) ||
		strings.EqualFold(p.key.String(), "secrets") && strings.Contains(value, "-")
	isAVariable := !quoted && value == p.key.String() // connect(password=password)
	s.isPassword = p.certainty == password
	s.needsQuotes = p.keyIsQuoted && !quoted && all(value, isDigit)
	return s, isCredential(p.certainty, value) && !namesASecret && !isAVariable
}

var odbcValue = regexp.MustCompile(`^\{[^{"\s]*$`)

// afterScheme returns the credential of "Bearer abc".
func afterScheme(text string, value span, quoted bool) (_ span, hasScheme bool) {
	end := skip(text, value.from, isInWord)
	if !strings.HasPrefix(text[end:], " ") || !schemes[strings.ToLower(text[value.from:end])] {
		return span{}, false
	}
	if quoted {
		value.from, value.to = end+1, max(value.to, end+1)
		return value, true
	}
	credential, _ := valueAt(text, afterBlanks(text, end))
	if hasParameters := strings.EqualFold(text[value.from:end], "digest"); hasParameters {
		credential.to = closingQuote(text, end, "\n")
	}
	return credential, true
}

// afterColon tells a field from a sentence, as in "failed to fetch token: context canceled".
func (p pair) afterColon(i int) (_ span, found bool) {
	text := p.key.text
	from := afterBlanks(text, i)
	isAList := strings.HasPrefix(text[from:], "[") && !strings.HasPrefix(text[from:], timeline.Masked)
	if isAList {
		from++
	}
	if s, isABlock := p.block(i); isABlock {
		return s, isCredential(p.certainty, s.in(text))
	}
	s, found := p.assigned(from)
	value := s.in(text)
	endsAPath := endsWith(p.key.before(), "/:") // an image and its tag, or a part of an ARN
	switch isQuotedOrAfterAScheme := s.from > from; {
	case !found, endsAPath, strings.HasPrefix(value, "{"):
		return s, false
	case isAList && isQuotedOrAfterAScheme:
		s.to += len(furtherItems.FindString(text[s.to:]))
		return s, true
	case isQuotedOrAfterAScheme:
		return s, true
	case strings.HasSuffix(strings.ToLower(p.key.String()), "cookie") && strings.Contains(value, "="):
		s.to = closingQuote(text, from, `"`)
		return s, true
	}
	return s, p.isBareValue(value, text[s.to:])
}

// furtherItems matches the rest of a list of strings, from the first one's closing quote up to the last one's.
var furtherItems = regexp.MustCompile(`^(\\?["'], ?\\?["'][^"'\\\n]*)*`)

var (
	blockStart = regexp.MustCompile(`^ *([|>][-+]?)? *\r?\n +`)
	nestedKey  = regexp.MustCompile(`^(- |[\w.-]{1,64}:(\s|$))`)
)

// block returns a value that YAML has on the following lines, which are indented further than its key.
func (p pair) block(i int) (_ span, isOne bool) {
	text := p.key.text
	start := blockStart.FindString(text[i:min(len(text), i+longestJudged)])
	indent := len(start) - len(strings.TrimRight(start, " "))
	keyIndent := len(p.key.before()) - len(strings.TrimRight(p.key.before(), " "))
	beginsItsLine := p.key.from == keyIndent || text[p.key.from-keyIndent-1] == '\n'
	s := span{from: i + len(start), to: i + len(start)}
	if start == "" || !beginsItsLine || indent <= keyIndent || nestedKey.MatchString(text[s.from:min(len(text), s.from+longestJudged)]) {
		return span{}, false
	}
	for margin := "\n" + start[len(start)-indent:]; s.to == s.from || strings.HasPrefix(text[s.to:], margin); {
		if s.to = skip(text, min(s.to+1, len(text)), func(c byte) bool { return c != '\n' }); s.to == len(text) {
			break
		}
	}
	return s, true
}

var (
	// errorName matches "ENOENT" and "permission-denied".
	errorName = regexp.MustCompile(`^E[A-Z]{2,10}$|[-_](denied|found|failed|expired|invalid|missing)$`)
	// phraseEnd matches the end of a line, a field or a bracket, or the next field.
	phraseEnd    = regexp.MustCompile(`^($|[\n\r\x00\x1b,;)\]}"'\\]| +([\w.-]{1,40}[:=]|#|$))`)
	variableName = regexp.MustCompile(`^[A-Z]+(_[A-Z]+)+$`)
)

// isBareValue judges a value without quotes after a colon.
func (p pair) isBareValue(value, rest string) bool {
	if strings.HasSuffix(value, ":") || prose[strings.ToLower(value)] || variableName.MatchString(value) || errorName.MatchString(value) {
		return false
	}
	if p.keyIsQuoted {
		return all(value, isDigit) && !strings.HasPrefix(rest, " ") || looksRandom(value)
	}
	endsThePhrase := phraseEnd.MatchString(rest)
	if p.certainty == password || p.looksLikeAField() {
		return endsThePhrase || !isPlainWord(value)
	}
	mayBeAName := p.key.String() == "secret" && strings.Contains(value, "-") || objectName.MatchString(value)
	return looksRandom(value) && !mayBeAName
}

// looksLikeAField is true of a name that no sentence would have, or that begins its line.
func (p pair) looksLikeAField() bool {
	key, before := p.key.String(), p.key.before()
	isCompound := strings.ContainsAny(key, "_-.") || some(key[1:], isUpper)
	before = strings.TrimRight(before, " \t-><")
	return isCompound || before == "" || endsWith(before, "\n{,") || !strings.HasPrefix(p.key.after(), ": ")
}
