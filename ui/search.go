package ui

import (
	"regexp"
	"slices"
	"strings"

	"podtimeline/ui/draw"
)

// piece is some bytes of one span of one line.
type piece struct{ line, span, from, to int }

// match has a piece for each span that it touches, in order.
type match []piece

// paragraph is text as it was before it was wrapped, and where each part of it went.
type paragraph struct {
	text   strings.Builder
	pieces []piece // from and to are in text
}

func (p *paragraph) add(line, span int, text string) {
	p.pieces = append(p.pieces, piece{line, span, p.text.Len(), p.text.Len() + len(text)})
	p.text.WriteString(text)
}

func (p *paragraph) find(pattern *regexp.Regexp) (matches []match) {
	for _, found := range pattern.FindAllStringIndex(p.text.String(), -1) {
		var m match
		for _, each := range p.pieces {
			if from, to := max(found[0], each.from), min(found[1], each.to); from < to {
				m = append(m, piece{each.line, each.span, from - each.from, to - each.from})
			}
		}
		if m != nil {
			matches = append(matches, m)
		}
	}
	return matches
}

// findAll also finds what has been broken over lines.
func findAll(pattern *regexp.Regexp, lines []draw.Line) (matches []match) {
	if pattern == nil {
		return nil
	}
	p := &paragraph{}
	for y, line := range lines {
		// What stands before a continuation is its indent.
		first := slices.IndexFunc(line, func(s draw.Span) bool { return s.Break != draw.NoBreak })
		if first < 0 {
			matches, p, first = append(matches, p.find(pattern)...), &paragraph{}, 0
		} else if line[first].Break == draw.AtSpace {
			p.text.WriteByte(' ')
		}
		for i := first; i < len(line); i++ {
			p.add(y, i, line[i].Text)
		}
	}
	return append(matches, p.find(pattern)...)
}

// highlighted returns the lines from first up to end, with the matches marked.
func highlighted(lines []draw.Line, first, end int, matches []match) []draw.Line {
	shown := slices.Clone(lines[first:end])
	// Backwards, so that splitting a span leaves the places of the earlier pieces as they are.
	for _, m := range slices.Backward(matches) {
		for _, p := range slices.Backward(m) {
			if p.line < first || p.line >= end {
				continue
			}
			line := shown[p.line-first]
			s := line[p.span]
			split := draw.Text(s.Role, s.Text[:p.from]).Add(draw.Picked, s.Text[p.from:p.to]).Add(s.Role, s.Text[p.to:])
			shown[p.line-first] = slices.Concat(line[:p.span], split, line[p.span+1:])
		}
	}
	return shown
}
