package ui

import (
	"slices"

	"podtimeline/ui/draw"
)

// rows cuts or pads lines to exactly n.
func rows(lines []draw.Line, n int) []draw.Line {
	fitted := make([]draw.Line, max(n, 0))
	copy(fitted, lines)
	return fitted
}

// clipped cuts lines to at most n, and marks the cut.
func clipped(lines []draw.Line, n, width int) []draw.Line {
	if len(lines) <= n {
		return lines
	}
	if lines = rows(lines, n); n > 0 {
		lines[n-1] = lines[n-1].Add(draw.Muted, " …").Cut(width)
	}
	return lines
}

// scrolled returns the first of count rows out of total that keeps row picked in
// view and moves as little as it can from first.
func scrolled(first, picked, count, total int) int {
	return max(min(max(first, picked-count+1), picked, total-count), 0)
}

// fitSentences wraps sentences into at most n lines. Each has a line while they last, and
// the earlier ones have first claim on more.
func fitSentences(sentences []draw.Sentence, n, width int) (lines []draw.Line) {
	sentences = slices.DeleteFunc(sentences, func(s draw.Sentence) bool { return s.Text == "" })
	for i, s := range sentences {
		const longest = 3
		room := n - len(lines)
		share := min(max(room-(len(sentences)-1-i), min(room, 1)), longest)
		lines = append(lines, clipped(s.Wrap(width), share, width)...)
	}
	return lines
}
