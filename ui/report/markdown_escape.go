package report

import (
	"regexp"
	"strings"

	"podtimeline/ui/draw"
)

// Sentences have a cluster's text in them, and a backslash does not stop a forge from making a mention or a link.
// So only words that can mean nothing to a renderer stay bare, and all others go in code spans.
var (
	// wordPattern takes a command in backticks as one word.
	wordPattern = regexp.MustCompile("`[^`]+`[.,:;]?(?: |$)|[^ ]+")
	// barePattern allows for brackets and quotes around it.
	barePattern = regexp.MustCompile(`^\(?"?(` + strings.Join([]string{
		`[A-Za-z]+(['-][A-Za-z]+)*`,              // a word
		`[0-9]+(\.[0-9]+)?([A-Za-z]{1,2}|%|\+)?`, // an amount
		`[0-9]+[dhm][0-9]+[hms]`,                 // a duration
		`[0-9]+/[0-9]+`,                          // so many of so many
		`→|·|×`,
	}, "|") + `)"?\)?$`)
	// commitPattern is what a forge links to a commit.
	commitPattern   = regexp.MustCompile(`\b[0-9A-Fa-f]{7,}\b`)
	backtickPattern = regexp.MustCompile("`+")
)

// prose returns a sentence as Markdown that holds nothing but text and code spans.
func prose(sentence string) string {
	var parts, quoted []string
	endQuote := func(punctuation string) {
		if len(quoted) > 0 {
			parts, quoted = append(parts, codeSpan(strings.Join(quoted, " "))+punctuation), nil
		}
	}
	for _, word := range wordPattern.FindAllString(draw.Clean(sentence), -1) {
		word, punctuation := cutPunctuation(strings.TrimSuffix(word, " "))
		if barePattern.MatchString(word) && !commitPattern.MatchString(word) {
			endQuote("")
			parts = append(parts, word+punctuation)
			continue
		}
		if quoted = append(quoted, withoutBackticks(word)); punctuation != "" {
			endQuote(punctuation)
		}
	}
	endQuote("")
	return strings.Join(parts, " ")
}

func cutPunctuation(word string) (rest, punctuation string) {
	if last := len(word) - 1; last > 0 && strings.ContainsAny(word[last:], ".,:;") {
		return word[:last], word[last:]
	}
	return word, ""
}

// withoutBackticks unwraps a word that is in one pair of them.
func withoutBackticks(word string) string {
	inner := strings.Trim(word, "`")
	if word == "`"+inner+"`" && inner != "" {
		return inner
	}
	return word
}

// codeSpan returns text as one span that nothing in it can end.
func codeSpan(text string) string {
	text = strings.TrimSpace(draw.Clean(text))
	if text == "" {
		return ""
	}
	delimiter := delimiterFor(text, 1)
	if len(delimiter) > 1 { // a renderer drops this pair of spaces
		text = " " + text + " "
	}
	return delimiter + text + delimiter
}

// fenced returns clean lines as a block that none of them can end.
func fenced(lines []string) string {
	body := strings.Join(lines, "\n")
	fence := delimiterFor(body, 3)
	return fence + "text\n" + body + "\n" + fence
}

// delimiterFor returns more backticks than text has in a row.
func delimiterFor(text string, least int) string {
	for _, run := range backtickPattern.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}
