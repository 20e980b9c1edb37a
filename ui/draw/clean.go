package draw

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Clean makes text from a cluster or a file safe to show on one line: escape
// sequences go, white space becomes spaces, and what is left of control, and of
// characters that reorder text, becomes U+FFFD.
func Clean(text string) string {
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	text = strings.ReplaceAll(ansi.Strip(strings.ToValidUTF8(text, "\uFFFD")), "\t", "  ")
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
