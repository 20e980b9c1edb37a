package recording

import (
	"bytes"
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
		var value []byte
		depth := 0
		for text, ok := in.next(); ok; text, ok = in.next() {
			for len(text) > 0 && (depth > 0 || jsonStart.Match(text[:min(len(text), 256)])) {
				var n int
				if n, depth = scanJSON(text, depth); depth > maxNesting {
					yield(nil, fmt.Errorf("line %d nests deeper than %d levels, which no pod does: %s", in.number, maxNesting, saveHint))
					return
				}
				if value, text = append(append(value, text[:n]...), '\n'), text[n:]; len(value) > maxDocumentBytes {
					yield(nil, errTooLarge)
					return
				}
				if depth == 0 {
					if !yield(value, nil) {
						return
					}
					value = value[:0]
				}
			}
		}
		if err := in.err(); err != nil {
			yield(nil, err)
		} else if depth > 0 {
			yield(nil, errCutShort)
		}
	}
}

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
		var document, indent []byte
		start := 0
		flush := func() bool {
			if len(document) == 0 {
				return true
			}
			value, err := limits.YAML(document)
			if document = document[:0]; err != nil && !errors.Is(err, limits.ErrExceeded) {
				err = fmt.Errorf("the YAML from line %d on is not valid (%w): %s", start, err, saveHint)
			}
			return yield(value, err) && err == nil
		}
		for text, ok := in.next(); ok; text, ok = in.next() {
			if len(document) == 0 {
				if !yamlStart.Match(text) {
					continue
				}
				start, indent = in.number, bytes.Clone(text[:len(text)-len(bytes.TrimLeft(text, " \t"))])
			}
			text = bytes.TrimPrefix(text, indent)
			// Two outputs appended to one file have no separator between them.
			again := firstKey.Match(text) && versionKey.Match(document)
			if again {
				in.unread()
			}
			if again || !yamlLine.Match(text) {
				if !flush() {
					return
				}
			} else if document = append(append(document, text...), '\n'); len(document) > maxDocumentBytes {
				yield(nil, errTooLarge)
				return
			}
		}
		if err := in.err(); err != nil {
			yield(nil, err)
			return
		}
		flush()
	}
}
