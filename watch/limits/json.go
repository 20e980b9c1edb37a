package limits

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"

	"k8s.io/apimachinery/pkg/api/resource"
)

const (
	// maxEntries bounds one list or map.
	maxEntries = 250_000
	// A list's entry becomes a struct of up to 400 bytes however little it holds. No real
	// one is shorter than {"name":"a"}, so few of those are allowed: spareEmpties, and one
	// for each bytesPerEmpty of text.
	shortestEntry = len(`{"name":"a"}`)
	spareEmpties  = 100
	bytesPerEmpty = 100
)

// JSON checks text before it is decoded into a T. It leaves the syntax to the decoder.
func JSON[T any](text []byte) error {
	s := scanner{text: text}
	if err := s.scan(); err != nil {
		return err
	}
	if most := spareEmpties + len(text)/bytesPerEmpty; s.empties > most {
		return exceeded("its lists have %d empty or nearly empty entries, and the limit is %d", s.empties, most)
	}
	if len(s.wild) > 0 && isQuantity[T](text, s.wild) {
		return exceeded("a quantity has an exponent above 999 or more than 100 digits")
	}
	return nil
}

// wildNumber matches what apimachinery would work out to millions of digits as a quantity.
var wildNumber = regexp.MustCompile(`^[\s\pZ\x{85}]*[+-]?([0-9.]*[eE][+-]?0*[1-9][0-9]{3,}[\s\pZ\x{85}]*$|[0-9.]{101})`)

// isQuantity reports whether any of some values would be read as a quantity. Elsewhere
// they are harmless, and real: a commit's hash can be 7e123456. So the text is decoded
// once with something in their place that only a quantity refuses.
func isQuantity[T any](text []byte, values []span) bool {
	var trial []byte
	from := 0
	for _, value := range values {
		trial = append(append(trial, text[from:value.from]...), `"!"`...)
		from = value.to
	}
	return errors.Is(json.Unmarshal(append(trial, text[from:]...), new(T)), resource.ErrFormatWrong)
}

type span struct{ from, to int }

// bracket is a list or a map that is open.
type bracket struct {
	isList       bool
	from, commas int
}

type scanner struct {
	text    []byte
	open    []bracket
	empties int
	wild    []span
}

func (s *scanner) scan() error {
	for i := 0; i < len(s.text); i++ {
		switch b := s.text[i]; {
		case b == '"':
			i = s.value(i, endOfString(s.text, i)) - 1
		case b == '-' || b >= '0' && b <= '9':
			i = s.value(i, len(s.text)-len(bytes.TrimLeft(s.text[i:], "+-.0123456789eE"))) - 1
		case b == '[' || b == '{':
			s.open = append(s.open, bracket{isList: b == '[', from: i})
			if len(s.open) > maxEntries {
				return exceeded("it nests deeper than %d levels", maxEntries)
			}
		case len(s.open) == 0:
		case b == ']' || b == '}':
			s.close(i)
		case b == ',':
			innermost := &s.open[len(s.open)-1]
			if innermost.commas++; innermost.commas >= maxEntries {
				return exceeded("a list or a map has more than %d entries", maxEntries)
			}
		case b == 'n' && s.inList(): // null is an empty entry too
			s.empties++
		}
	}
	return nil
}

func (s *scanner) inList() bool { return len(s.open) > 0 && s.open[len(s.open)-1].isList }

func (s *scanner) close(at int) {
	closed := s.open[len(s.open)-1]
	s.open = s.open[:len(s.open)-1]
	if s.inList() && at+1-closed.from < shortestEntry {
		s.empties++
	}
}

// value notes a string or a number, and returns its end.
func (s *scanner) value(from, to int) int {
	text := bytes.Trim(s.text[from:to], `"`)
	// Most strings begin with a letter, and need not cost a regular expression.
	const shortestWild = len("e1000")
	mayBeNumber := len(text) >= shortestWild && (text[0] <= '9' || text[0]|' ' == 'e' || text[0] > 'z')
	if mayBeNumber && wildNumber.Match(text) {
		s.wild = append(s.wild, span{from, to})
	}
	return to
}

// endOfString returns the index after the quote that closes the one at from.
func endOfString(text []byte, from int) int {
	for i := from + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}
