package saved

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"regexp"

	"podtimeline/watch/limits"
)

// maxNesting bounds how deep JSON may nest. A pod with managedFields reaches about 15.
const maxNesting = 200

var errCutShort = errors.New("it ends in the middle of an object")

// documents yields JSON values, or the error that ends them.
type documents = iter.Seq2[[]byte, error]

// jsonValues splits text into its top-level values. Unlike json.Decoder it
// passes over what stands between them: fences, prompts and kubectl's warnings.
func jsonValues(in *lines) documents {
	return func(yield func([]byte, error) bool) {
		s := jsonSplitter{in: in}
		for {
			value, err := s.next()
			if value == nil && err == nil || !yield(value, err) || err != nil {
				return
			}
		}
	}
}

type jsonSplitter struct {
	in    *lines
	rest  []byte // of the current line
	value []byte
}

// next returns the next value, which is valid until the next call, or nil at the end.
func (s *jsonSplitter) next() ([]byte, error) {
	s.value = s.value[:0]
	for depth := 0; ; {
		if !s.findText(depth > 0) {
			if depth > 0 {
				return nil, cmp.Or(s.in.err(), errCutShort)
			}
			return nil, s.in.err()
		}
		var n int
		if n, depth = scanJSON(s.rest, depth); depth > maxNesting {
			return nil, fmt.Errorf("line %d nests deeper than %d levels, which no pod does: %s", s.in.number, maxNesting, saveHint)
		}
		s.value, s.rest = append(append(s.value, s.rest[:n]...), '\n'), s.rest[n:]
		if err := s.in.checkSize(s.value); err != nil {
			return nil, err
		}
		if depth == 0 {
			return s.value, nil
		}
	}
}

// findText moves on to more of a value or, outside one, to the start of the next.
func (s *jsonSplitter) findText(inValue bool) bool {
	for len(s.rest) == 0 || !inValue && !jsonStart.Match(headOf(s.rest)) {
		var ok bool
		if s.rest, ok = s.in.next(); !ok {
			return false
		}
	}
	return true
}

// headOf is enough of a line to tell its form by.
func headOf(line []byte) []byte { return line[:min(len(line), 256)] }

// scanJSON reads one line until a top-level value closes, and returns how many
// bytes that took and the depth after them.
func scanJSON(text []byte, depth int) (n, after int) {
	quoted := false
	for i := 0; i < len(text) && depth <= maxNesting; i++ {
		switch b := text[i]; {
		case quoted && b == '\\':
			i++
		case b == '"':
			quoted = !quoted
		case quoted:
		case b == '{' || b == '[':
			depth++
		case b == '}' || b == ']':
			if depth--; depth == 0 {
				return i + 1, 0
			}
		}
	}
	return len(text), depth
}

var (
	// yamlLine matches what can stand at the left margin of kubectl's YAML.
	yamlLine = regexp.MustCompile(`^(\s|$|#|- |"?[a-z][A-Za-z]*"?:(\s|$))`)
	// kubectl sorts keys, so an object begins with one of these.
	firstKey   = regexp.MustCompile(`^(action|apiVersion):`)
	versionKey = regexp.MustCompile(`(?m)^apiVersion:`)
)

// yamlDocuments splits text at "---" and at anything else that is not YAML, and
// converts each part to JSON.
func yamlDocuments(in *lines) documents {
	return func(yield func([]byte, error) bool) {
		for {
			document, start, err := nextYAML(in)
			if document == nil && err == nil {
				return
			}
			var value []byte
			if err == nil {
				value, err = convertYAML(document, start)
			}
			if !yield(value, err) || err != nil {
				return
			}
		}
	}
}

// nextYAML returns the next document and the number of its first line, or nil at the end.
func nextYAML(in *lines) (document []byte, start int, err error) {
	var indent []byte
	for text, ok := in.next(); ok; text, ok = in.next() {
		if document == nil {
			if !yamlStart.Match(headOf(text)) {
				continue
			}
			start, indent = in.number, bytes.Clone(text[:len(text)-len(bytes.TrimLeft(text, " \t"))])
		}
		text = bytes.TrimPrefix(text, indent)
		// Two outputs appended to one file have no separator between them.
		if beginsAnother := firstKey.Match(text) && versionKey.Match(document); beginsAnother {
			in.unread()
			return document, start, nil
		}
		if isYAML := yamlLine.Match(text); !isYAML && document != nil {
			return document, start, nil
		} else if isYAML {
			document = append(append(document, text...), '\n')
		}
		if err := in.checkSize(document); err != nil {
			return nil, start, err
		}
	}
	return document, start, in.err()
}

func convertYAML(document []byte, start int) ([]byte, error) {
	value, err := limits.YAML(document)
	if err != nil && !errors.Is(err, limits.ErrExceeded) {
		err = fmt.Errorf("the YAML from line %d on is not valid (%w): %s", start, err, saveHint)
	}
	return value, err
}
