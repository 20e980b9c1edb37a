package draw

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"podtimeline/ui/view"
	"podtimeline/ui/view/track"
)

// StatusRole returns how a STATUS should look as text.
func StatusRole(status string) Role {
	if status == view.UnseenStatus {
		return Muted
	}
	return map[track.State]Role{track.Healthy: Good, track.Waiting: Warn, track.Failing: Bad}[track.StatusState(status)]
}

func bandOf(state track.State) Role {
	return map[track.State]Role{track.Healthy: GoodBand, track.Changing: PlainBand, track.Waiting: WarnBand, track.Failing: BadBand}[state]
}

// roomForEdge is how many cells two stretches need for the cell between them to be shared.
const roomForEdge = 3

// band draws STATUS: each stretch in its colour, under its name or else its letter.
func (p painter) band(slice track.Slice, height int) []cells {
	spans := slices.DeleteFunc(p.place(slice.Spans), func(span placed) bool { return span.to <= span.from })
	spans = joinAlike(spans)
	ground := newCells(p.Width)
	for i, span := range spans {
		if span.State == track.Unseen {
			p.span(ground, span)
			continue
		}
		ground.fill(span.from, span.to, ink(' ', bandOf(span.State)))
		if i > 0 {
			p.edge(ground, &spans[i-1], &spans[i])
		}
	}
	rows := make([]cells, height)
	for y := range rows {
		rows[y] = slices.Clone(ground)
	}
	labelled := rows[(height-1)/2]
	for _, span := range spans {
		if span.State == track.Unseen {
			label(labelled, span.from, span.to, span.Span)
		} else {
			text := p.statusLabel(span, spans)
			labelled.write(span.from, text, bandOf(span.State))
			if strings.TrimSpace(text) == span.Label {
				p.drawn.spelled = append(p.drawn.spelled, span.Label)
			}
		}
	}
	return rows
}

// joinAlike leaves no seam where a STATUS too brief for a cell lay between two of another.
func joinAlike(spans []placed) (joined []placed) {
	for _, span := range spans {
		if n := len(joined); n > 0 && joined[n-1].Label == span.Label && joined[n-1].to == span.from {
			joined[n-1].to, joined[n-1].To = span.to, span.To
			continue
		}
		joined = append(joined, span)
	}
	return joined
}

// edge puts a change of STATUS where it falls within a cell, and takes that cell from both.
func (p painter) edge(row cells, left, right *placed) {
	touch := left.State != track.Unseen && left.to == right.from
	if !touch || right.to-right.from < roomForEdge {
		return
	}
	if left.State == right.State {
		row.set(right.from, ink(Edge, bandOf(right.State)))
		right.from++
		return
	}
	x, part := p.eighths(right.From)/8, p.eighths(right.From)%8
	leftHasRoom := x == right.from || x == right.from-1 && left.to-left.from >= roomForEdge
	if part > 0 && leftHasRoom {
		row.set(x, cell{fromLeft[part], bandOf(left.State), bandOf(right.State)})
		left.to, right.from = x, x+1
	}
}

// statusLabel returns as much of a STATUS as fits and tells it from the others.
func (p painter) statusLabel(span placed, all []placed) string {
	const leastElided = 7
	room := span.to - span.from
	switch short := strings.TrimPrefix(span.Label, "Init:"); {
	case len(span.Label)+2 <= room:
		return " " + span.Label
	case len(span.Label) <= room:
		return span.Label
	case len(short) <= room && isDistinct(short, span.Label, all):
		return short
	case len(short) > room && room >= leastElided && isDistinct(short[:room-1], span.Label, all):
		return short[:room-1] + "…"
	}
	return string(p.drawn.Letter(span.Label))
}

func isDistinct(prefix, status string, all []placed) bool {
	return !slices.ContainsFunc(all, func(other placed) bool {
		return other.Label != status && strings.HasPrefix(strings.TrimPrefix(other.Label, "Init:"), prefix)
	})
}

// usualLetters keep the common statuses' letters the same on every screen.
var usualLetters = map[string]rune{
	"Running": 'R', "Error": 'E', "CrashLoopBackOff": 'B', "OOMKilled": 'O', "Pending": 'P', "ContainerCreating": 'C',
	"Completed": 'D', "Terminating": 'T', "PodInitializing": 'I', "ErrImagePull": 'F', "ImagePullBackOff": 'W',
	"Init:Error": 'e', "Init:CrashLoopBackOff": 'b', "Init:ErrImagePull": 'f', "Init:ImagePullBackOff": 'w',
	"StartError": 'S', "RunContainerError": 'X',
}

// Letter returns a STATUS's own letter, which the legend then explains.
func (d *Drawn) Letter(status string) rune {
	if d.letters == nil {
		d.letters = map[string]rune{}
	}
	if letter, ok := d.letters[status]; ok {
		return letter
	}
	letter, usual := usualLetters[status]
	if !usual {
		taken := slices.Concat(slices.Collect(maps.Values(usualLetters)), slices.Collect(maps.Values(d.letters)))
		choices := []rune(strings.TrimPrefix(status, "Init:") + "abcdefghijklmnopqrstuvwxyz")
		i := slices.IndexFunc(choices, func(r rune) bool {
			return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) && !slices.Contains(taken, r)
		})
		if letter = '*'; i >= 0 {
			letter = choices[i]
		}
	}
	d.letters[status] = letter
	return letter
}
