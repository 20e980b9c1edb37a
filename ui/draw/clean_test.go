package draw

import "testing"

func TestCleanRemovesWholeEscapesAndHidesNoText(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[1;31mred\x1b(B\x1b[m":                   "red",
		"\x1b]8;;http://x\x1b\\link\x1b]8;;\x1b\\ it": "link it",
		"\x1b]0;title\aFATAL":                         "FATAL",
		"\u009b31mred":                                "red",
		"\x1b]0;FATAL the reason":                     "�]0;FATAL the reason",
		"\x1bP FATAL the reason":                      "�P FATAL the reason",
		"\x1b_ FATAL \x1b[0mthe reason":               "�_ FATAL the reason",
		"\x1b[31 FATAL":                               "�[31 FATAL",
		"\x1bFATAL":                                   "�FATAL",
		"\u009dFATAL":                                 "�FATAL",
		"\x1b\x1b[0m[2J":                              "�[2J",
	} {
		if got := Clean(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
