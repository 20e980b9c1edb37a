// Package fatal picks, from the log of a run that has died, the one line that says why.
//
// It goes by the shapes that logs have in common: levels, traces with their chains of causes,
// and the order of things. A process that went on working after an error did not die of it.
package fatal

import (
	"slices"
	"strings"
)

// Ending is how a run ended, as far as that bears on what its log can explain.
type Ending int

// The endings.
const (
	// Failed is an exit, or a signal such as SIGSEGV, that the process brought on itself.
	Failed Ending = iota
	// Killed is a signal from outside, which leaves a process no time to say anything.
	Killed
	// Succeeded is exit 0 where the process was meant to go on.
	Succeeded
)

// Choice is the line picked.
type Choice struct {
	// Index is -1 if no line explains the death.
	Index int
	// Sure means that lines from before those given are unlikely to hold a better one.
	Sure bool
	// Outlived means that the process went on working after it.
	Outlived bool
}

// candidate is a report that speaks of a failure.
type candidate struct {
	report
	weight weight
	// worked is how many lines of ordinary work follow it.
	worked int
	// endings is how many lines after it say that the program is on its way out.
	endings int
	// A trace explains even if it gives no reason that is known. One that wraps only passes on another's failure.
	givesAReason, explains, wraps bool
	// isUncaught marks a trace that no logger printed.
	isHandled, isUncaught bool
	isOfTheEnding         bool
}

// Pick chooses among a run's last lines.
func Pick(texts []string, ending Ending) Choice {
	lines := parseAll(texts)
	candidates := candidatesIn(lines)
	var chosen *candidate
	if ending == Killed {
		chosen = lastWordsOfTheKilled(lines, candidates)
	} else if chosen = strongest(candidates); chosen != nil {
		chosen = explanationOf(chosen, candidates, lines)
	}
	if chosen == nil || ending == Succeeded && (chosen.weight < errorLevel || chosen.worked > near) {
		return Choice{Index: -1}
	}
	outlived := chosen.worked > aFewLines
	return Choice{Index: chosen.quote, Sure: (chosen.weight == fatalLevel || chosen.isTrace) && !chosen.wraps && !outlived, Outlived: outlived}
}

const (
	// aFewLines of work can follow a fatal error, from other threads. After muchWork it is an unlikely cause.
	aFewLines, muchWork = 8, 40
	// near is how many lines can part an error from its reason.
	near = 4
)

// candidatesIn returns them from the last to the first.
func candidatesIn(lines []line) (candidates []candidate) {
	worked, ended, unlevelled := 0, 0, 0
	for _, r := range slices.Backward(reportsIn(lines)) {
		head := &lines[r.head]
		// Far from the end and from any error, what an ordinary line says cannot matter.
		isAboveOne := len(candidates) > 0 && candidates[len(candidates)-1].weight > hint && candidates[len(candidates)-1].head-r.end < near
		if isOrdinary := head.level <= Info && !r.isTrace; isOrdinary && worked > aFewLines+1 && !isAboveOne {
			worked += count(worked > muchWork || !head.says(endings))
			continue
		}
		c := judge(r, lines)
		if c.worked, c.endings = worked, ended; c.weight != none {
			candidates = append(candidates, c)
		}
		switch {
		case c.weight > hint:
		case head.says(endings):
			ended++
		case head.level == Warning:
		case head.level == Info || head.isJSON || head.isRequest():
			worked++
		default: // it may be advice, or the rest of a message
			unlevelled++
			worked += count(unlevelled%3 == 0)
		}
	}
	return candidates
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

func judge(r report, lines []line) candidate {
	head, quote := &lines[r.head], &lines[r.quote]
	c := candidate{report: r, weight: weightOf(r, lines)}
	if c.weight == none {
		return c
	}
	c.givesAReason = quote.says(reasons)
	c.explains = c.givesAReason || r.isTrace && !quote.says(wrappers)
	c.wraps = !c.explains && (quote.says(wrappers) || len(strings.TrimSpace(quote.words())) < len("failed."))
	nextSaysSo := c.weight == plain && r.end < len(lines) && lines[r.end].says(handled)
	c.isHandled = c.weight != fatalLevel && (head.says(handled) || nextSaysSo)
	c.isUncaught = r.isTrace && head.level == NoLevel
	c.isOfTheEnding = head.says(endings) && !r.isTrace && !c.givesAReason
	if c.isHandled {
		c.weight = hint
	}
	return c
}

func weightOf(r report, lines []line) weight {
	head, quote := &lines[r.head], &lines[r.quote]
	isShellTrace := hasAnyPrefix(head.text, "+ ", "++ ")
	switch {
	case head.level == Fatal, head.announcesACrash():
		return fatalLevel
	case head.level == Warning && r.isTrace:
		return plain
	case head.level == Error, r.isTrace:
		return errorLevel
	case isShellTrace, head.isRequest(), head.isJSON && head.level == Info, hasAnyPrefix(head.words(), "usage"):
		return none
	case !quote.speaksOfFailure() && !head.speaksOfFailure():
		return none
	case head.level == NoLevel:
		return plain
	}
	return hint
}

// speaksOfFailure passes over counters such as errors=0. A shell, Perl and Lua name the line that they die on.
func (l *line) speaksOfFailure() bool {
	diesOnALine := strings.Contains(l.text, " at ") && strings.Contains(l.text, " line ") || strings.Contains(l.text, ": line ")
	if diesOnALine && !strings.HasSuffix(l.text, ": Success") {
		return true
	}
	text := l.words()
	if strings.HasPrefix(text, "error ") {
		return true
	}
	for _, phrases := range [][]string{failures, reasons} {
		for _, phrase := range phrases {
			if before, after, found := strings.Cut(text, phrase); found && !isACounter(before, after) {
				return true
			}
		}
	}
	return false
}

// isACounter reports whether what is around a word makes it the name of a figure or a setting.
func isACounter(before, after string) bool {
	if strings.HasSuffix(" "+before, " 0 ") {
		return true
	}
	after = strings.TrimPrefix(after, "s")
	value := strings.TrimLeft(after, `:" `)
	return hasAnyPrefix(after, "=", "_", ".log") || value != after && hasAnyPrefix(value+" ", "0 ", "0,", "null", "none", "false")
}

// tiers are the kinds of candidate, from the likeliest cause to the least likely.
var tiers = []func(c *candidate) bool{
	(*candidate).isFatal,
	func(c *candidate) bool { return c.weight >= plain && c.isLate() && !c.wraps && !c.isOfTheEnding },
	func(c *candidate) bool { return c.weight >= errorLevel && c.isLate() },
	func(c *candidate) bool {
		return c.weight == fatalLevel || c.weight == errorLevel && (c.isTrace || c.worked <= muchWork)
	},
	func(c *candidate) bool { return c.worked == 0 && !c.isHandled && (c.weight == plain || c.explains) },
}

func (c *candidate) isLate() bool { return c.worked <= aFewLines }

func (c *candidate) isFatal() bool {
	saysSo := c.weight == fatalLevel && c.worked <= muchWork
	isALastTrace := c.isUncaught && c.weight == errorLevel && c.worked <= near
	return !c.wraps && (saysSo || isALastTrace)
}

// strongest returns the latest fatal report or, without one, the best of those after which the least work was done.
func strongest(candidates []candidate) *candidate {
	for _, fits := range tiers {
		var best *candidate
		for i := range candidates {
			c := &candidates[i]
			if fits(c) && (best == nil || c.outranks(best)) {
				best = c
			}
		}
		if best != nil {
			return best
		}
	}
	return nil
}

// outranks compares a candidate with a later one. What fails during a shutdown is not what began it.
func (c *candidate) outranks(later *candidate) bool {
	beganTheShutdown := c.endings > later.endings && c.weight >= later.weight && c.worked-later.worked <= 2 && !later.isUncaught
	switch {
	case beganTheShutdown && (c.weight >= errorLevel || c.explains):
		return true
	case c.worked != later.worked:
		return false
	case c.weight != later.weight:
		return c.weight > later.weight
	}
	return c.explains && !later.explains || c.weight == fatalLevel && c.givesAReason && !later.givesAReason && later.head == c.end
}

// explanationOf looks just above a report that says only what failed, for one that says why.
func explanationOf(chosen *candidate, candidates []candidate, lines []line) *candidate {
	head := &lines[chosen.head]
	givesItsOwnCause := strings.Contains(strings.TrimLeft(lines[chosen.quote].words(), ":] "), ": ") && !chosen.wraps
	if chosen.explains || givesItsOwnCause || !chosen.wraps && !head.says(failures) {
		return chosen
	}
	for i := range candidates {
		c := &candidates[i]
		isJustAbove := c.end <= chosen.head && (chosen.head-c.end < near || chosen.wraps && c.worked-chosen.worked <= 1)
		saysMore := c.explains || chosen.wraps && !c.wraps && c.weight >= plain
		stillCounts := !c.isHandled || lines[c.head].says(retries)
		if isJustAbove && saysMore && stillCounts {
			c.weight, c.worked = max(c.weight, chosen.weight), chosen.worked
			return c
		}
	}
	return chosen
}

// lastWordsOfTheKilled finds only a process that had just said it was out of memory.
func lastWordsOfTheKilled(lines []line, candidates []candidate) *candidate {
	outOfMemory := []string{"out of memory", "outofmemory", "memoryerror", "cannot allocate memory", "memory allocation", "bad_alloc"}
	for i, c := range candidates {
		if c.worked == 0 && c.weight >= plain && lines[c.quote].says(outOfMemory) {
			return &candidates[i]
		}
	}
	return nil
}

// MayExplain reports whether a line is worth keeping by itself, when the lines around it are not.
func MayExplain(text string) bool {
	l := parse(text)
	return l.level == Fatal || l.announcesACrash() || strings.HasPrefix(l.text, "Caused by: ")
}
