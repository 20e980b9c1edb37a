package redact

import (
	"regexp"
	"strings"

	"podtimeline/watch/timeline"
)

// tokenShape is a kind of token that its issuer marks with a prefix.
type tokenShape struct {
	prefix string
	// least is how many characters follow. With unbroken they have no "-", "_" or ".", since names begin so too.
	least    int
	unbroken bool
}

// tokenShapes are indexed by their first byte.
var tokenShapes = func() (shapes [256][]tokenShape) {
	add := func(least int, unbroken bool, prefixes string) {
		for prefix := range strings.FieldsSeq(prefixes) {
			shapes[prefix[0]] = append(shapes[prefix[0]], tokenShape{prefix, least, unbroken})
		}
	}
	add(10, false, `ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- xoxb- xoxp- xoxa- xoxr- xoxs- xapp-1-
		sk_live_ sk_test_ rk_live_ rk_test_ whsec_ sk-ant- sk-proj- AIza ya29. GOCSPX- hvs. hvb. dckr_pat_ dop_v1_
		shpat_ glsa_ glc_ pypi-AgE AGE-SECRET-KEY-`)
	add(16, true, "AKIA ASIA sk- hf_ npm_ SG.")
	add(16, false, "eyJ") // `{"` in base64, as a JWT begins
	return shapes
}()

const (
	shortestToken = 14
	slackHook     = "hooks.slack.com"
	openShift     = "sha256~"
	pemBegin      = "-----BEGIN"
	pemEnd        = "-----END"
)

// tokenAt returns the token or the private key that begins with a word.
func tokenAt(w word) (_ span, found bool) {
	switch text := w.String(); {
	case text == pemBegin:
		return privateKeyAt(w)
	case text == "sha256" && strings.HasPrefix(w.after(), "~"):
		s := span{from: w.from, to: skip(w.text, w.from+len(openShift), isInWord)}
		return s, s.to-w.to > shortestToken
	case text == slackHook && strings.HasPrefix(w.after(), "/services/"):
		s, _ := valueAt(w.text, w.to+len("/services/"))
		return s, isCredential(secret, s.in(w.text))
	case len(text) < shortestToken:
		return span{}, false
	}
	for _, shape := range tokenShapes[w.text[w.from]] {
		if shape.matches(w.String()) {
			to := skip(w.text, w.to, func(c byte) bool { return isInWord(c) || c == '+' || c == '=' })
			return span{from: w.from, to: w.from + len(strings.TrimRight(w.text[w.from:to], "."))}, true
		}
	}
	return span{}, false
}

func (t tokenShape) matches(text string) bool {
	rest, hasPrefix := strings.CutPrefix(text, t.prefix)
	if t.unbroken {
		rest = rest[:skip(rest, 0, isAlphanumeric)]
	}
	return hasPrefix && len(rest) >= t.least
}

var privateKeyLabel = regexp.MustCompile(`^[ A-Z0-9]{0,24} PRIVATE KEY( BLOCK)?-----`)

// privateKeyAt returns the body of a PEM block, up to its end or the text's.
func privateKeyAt(begin word) (_ span, found bool) {
	label := privateKeyLabel.FindString(begin.after())
	if label == "" {
		return span{}, false
	}
	from := begin.to + len(label)
	body, _, _ := strings.Cut(begin.text[from:], "-----")
	body, _, _ = strings.Cut(body, string(argumentEnd))
	if hasEnd := strings.HasPrefix(begin.text[from+len(body):], pemEnd); !hasEnd {
		body = body[:skip(body, 0, func(c byte) bool { return isBase64(c) || c == '\\' || c <= ' ' })]
	}
	isMasked := strings.HasPrefix(strings.TrimSpace(body), timeline.Masked)
	return span{from: from, to: from + len(body)}, some(body, isAlphanumeric) && !isMasked
}

func isBase64(c byte) bool { return isAlphanumeric(c) || c == '+' || c == '/' || c == '=' }

func hasPrivateKeyMark(line, mark string) bool {
	_, label, hasMark := strings.Cut(line, mark)
	return hasMark && privateKeyLabel.MatchString(label)
}

// keyLine returns the base64 in a line of a private key. A logger may have put its own words around that.
func keyLine(line string) (longest span, isOne bool) {
	const shortestAmongWords = 16
	for i := 0; i < len(line); i++ {
		run := span{from: i, to: skip(line, i, isBase64)}
		if i = run.to; run.to-run.from > longest.to-longest.from {
			longest = run
		}
	}
	text := longest.in(line)
	return longest, text != "" && (len(text) >= shortestAmongWords || strings.HasSuffix(text, "=") || text == strings.TrimSpace(line))
}

// findKeyLines adds the lines of private keys to what was found in each line of a log. A key may have
// begun in earlier lines, or before the first that was read. It returns whether one goes on past the last.
func findKeyLines(lines []timeline.LogLine, found [][]span, inKey bool) bool {
	mark := func(i int) (isOne bool) {
		s, isOne := keyLine(lines[i].Text)
		if isOne {
			found[i] = []span{s}
		}
		return isOne
	}
	for i, line := range lines {
		switch {
		case hasPrivateKeyMark(line.Text, pemEnd):
			for before := i - 1; !inKey && !strings.Contains(line.Text, pemBegin) && before >= 0 && mark(before); {
				before--
			}
			inKey = false
		case hasPrivateKeyMark(line.Text, pemBegin):
			inKey = true
		case inKey:
			isAHeader := line.Text == "" || strings.Contains(line.Text, "Proc-Type:") || strings.Contains(line.Text, "DEK-Info:")
			inKey = isAHeader || mark(i)
		}
	}
	return inKey
}
