package fatal

import (
	"strconv"
	"strings"
)

// Level is how severe a line says that it is.
type Level int

// The levels. Info stands for the lesser ones too.
const (
	NoLevel Level = iota
	Info
	Warning
	Error
	Fatal
)

var levelNames = map[string]Level{
	"trace": Info, "trce": Info, "debug": Info, "dbug": Info, "debu": Info, "dbg": Info, "fine": Info, "verbose": Info,
	"info": Info, "inf": Info, "information": Info, "notice": Info, "note": Info, "log": Info, "system": Info,
	"detail": Info, "context": Info, "hint": Info, "statement": Info,
	"warn": Warning, "warning": Warning, "wrn": Warning, "deprecated": Warning,
	"error": Error, "erro": Error, "err": Error, "eror": Error, "severe": Error, "fail": Error,
	"fatal": Fatal, "fata": Fatal, "ftl": Fatal, "crit": Fatal, "critical": Fatal, "emerg": Fatal, "emergency": Fatal,
	"alert": Fatal, "panic": Fatal, "pani": Fatal, "dpanic": Fatal,
}

// levelLetters are klog's, which MongoDB and others use too.
var levelLetters = map[string]Level{"D": Info, "I": Info, "W": Warning, "E": Error, "F": Fatal}

// LevelOf returns the level that a line states, or that a runtime's report of a crash stands for.
func LevelOf(text string) Level {
	l := parse(text)
	if l.announcesACrash() {
		return Fatal
	}
	if l.level == NoLevel && l.namesAnException() {
		return Error
	}
	return l.level
}

// levelOfValue reads the value of a field, which pino and Bunyan give in tens and Monolog in hundreds.
func levelOfValue(value string) Level {
	n, err := strconv.Atoi(value)
	if err != nil {
		return max(levelNames[strings.ToLower(value)], levelLetters[value])
	}
	if isMonolog := n >= 100; isMonolog {
		n = n/10 + 10
	}
	const warn = 40
	return Level(min(max(n/10-warn/10+int(Warning), int(Info)), int(Fatal)))
}

// klogLevel reads "E1225 11:31:12.432576 31 run.go:72] message".
func klogLevel(text string) (level Level, message int) {
	const head = len("E1225 11:")
	if len(text) < head || text[5] != ' ' || text[head-1] != ':' || !isDigit(text[1]) {
		return NoLevel, 0
	}
	return levelLetters[text[:1]], strings.Index(text, "] ") + len("] ")
}

// textLevel finds a level among a line's first words, and where the word is. A level's name is an
// ordinary word too, so it counts only in capitals, in brackets, or as a label.
func textLevel(text string) (level Level, from, to int) {
	const mostWords, longestName = 12, len("information")
	for words := range mostWords {
		if from, to = nextWord(text, to); from == to {
			break
		}
		word := text[from:to]
		if len(word) > longestName {
			continue
		}
		if level := levelNames[strings.ToLower(word)]; level != NoLevel && standsOut(text, from, to, words) {
			return level, from, to
		}
	}
	return NoLevel, 0, 0
}

func nextWord(text string, after int) (from, to int) {
	from = after
	for from < len(text) && !isLetter(text[from]) {
		from++
	}
	to = from
	for to < len(text) && isLetter(text[to]) {
		to++
	}
	return from, to
}

func standsOut(text string, from, to, wordsBefore int) bool {
	before, after := byteAt(text, from-1), byteAt(text, to)
	inAName := strings.IndexByte("/_-=", before) >= 0 || strings.IndexByte("/_=.", after) >= 0 || isDigit(after)
	inBrackets := strings.IndexByte("[<|:", before) >= 0 && strings.IndexByte("]>| ", after) >= 0 && strings.ContainsAny(text[to:], "]>|")
	switch word := text[from:to]; {
	case inAName:
		return false
	case word == strings.ToUpper(word):
		return true
	case before == '.':
		return false
	}
	// "error: x", "prog: error: x", and a package manager's "npm error x".
	beginsAPart := wordsBefore == 0 || strings.HasSuffix(text[:from], ": ") || strings.HasSuffix(text[:from], "] ")
	isLabel := beginsAPart && (after == ':' || after == '!')
	inAColumn := before == '\t' && after == '\t'
	return inBrackets || isLabel || inAColumn || after == ' ' && wordsBefore == 1 && strings.HasPrefix(text, "npm ")
}

func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return ' '
	}
	return text[i]
}

func isLetter(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' }
func isDigit(b byte) bool  { return b >= '0' && b <= '9' }
