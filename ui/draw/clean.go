package draw

import (
	"regexp"
	"strings"
	"unicode"
)

// escapes matches whole sequences only. A terminal's parser would take all that
// follows an unfinished one for its body, and so hide the rest of the line.
var escapes = regexp.MustCompile(strings.Join([]string{
	`(\x1b\[|\x{9b})[0-?]*[!"$']?[@-~]`, // colours and movement
	`\x1b[\]PX^_][^\a\x1b]*(\a|\x1b\\)`, // titles, links and other strings
	`\x1b[()][0B]`,                      // character sets
	`\x1b[78=>]`,                        // the saved cursor and the keypad
}, "|"))

// Clean makes text from a cluster or a file safe to show on one line: escape
// sequences go, white space becomes spaces, and what is left of control, and of
// characters that reorder text, becomes U+FFFD.
func Clean(text string) string {
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	text = escapes.ReplaceAllString(strings.ToValidUTF8(text, "\uFFFD"), "")
	text = strings.ReplaceAll(text, "\t", "  ")
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r) && unsafe(r):
			return ' '
		case unsafe(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func unsafe(r rune) bool {
	if r <= unicode.MaxASCII {
		return r < ' ' || r == unicode.MaxASCII
	}
	return r >= 0xFFFD && r <= 0xFFFF || r == '\u2028' || r == '\u2029' || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}
