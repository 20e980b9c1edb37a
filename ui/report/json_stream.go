package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An object is encoded a member at a time, and an array an item at a time, so that a
// report of any length takes little memory. Any other value goes to encoding/json whole.
type (
	object []member
	member struct {
		key   string
		value any
	}
	array iter.Seq[any]
)

// arrayOf makes each of n items only when it is encoded.
func arrayOf[T any](n int, item func(int) T) array {
	return func(yield func(any) bool) {
		for i := range n {
			if !yield(item(i)) {
				return
			}
		}
	}
}

// encoder writes what json.Encoder would with an indent of two spaces.
type encoder struct {
	out *bufio.Writer // which keeps its first error for Flush
	err error
}

func encode(w io.Writer, document object) error {
	e := encoder{out: bufio.NewWriter(w)}
	e.value(document, 0)
	e.write("\n")
	if e.err != nil {
		return e.err
	}
	return e.out.Flush()
}

func (e *encoder) write(text string) { _, _ = e.out.WriteString(text) }

func (e *encoder) value(value any, depth int) {
	entries := 0
	switch value := value.(type) {
	case object:
		e.write("{")
		for _, m := range value {
			e.beginEntry(&entries, depth)
			e.write(`"` + m.key + `": `)
			e.value(m.value, depth+1)
		}
		e.end("}", entries, depth)
	case array:
		e.write("[")
		for item := range value {
			e.beginEntry(&entries, depth)
			e.value(item, depth+1)
		}
		e.end("]", entries, depth)
	default:
		e.whole(value, depth)
	}
}

func indent(depth int) string { return strings.Repeat("  ", depth) }

func (e *encoder) beginEntry(entries *int, depth int) {
	if *entries++; *entries > 1 {
		e.write(",")
	}
	e.write("\n" + indent(depth+1))
}

func (e *encoder) end(bracket string, entries, depth int) {
	if entries > 0 {
		e.write("\n" + indent(depth))
	}
	e.write(bracket)
}

func (e *encoder) whole(value any, depth int) {
	var text bytes.Buffer
	inner := json.NewEncoder(&text)
	inner.SetEscapeHTML(false)
	inner.SetIndent(indent(depth), "  ")
	if err := inner.Encode(value); err != nil {
		e.err = err
	}
	e.write(string(escapeControls(bytes.TrimSuffix(text.Bytes(), []byte("\n")))))
}

// escapeControls escapes DEL, the C1 controls and those that reorder text, which JSON allows and terminals obey.
func escapeControls(text []byte) (escaped []byte) {
	for {
		i := bytes.IndexFunc(text, func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) })
		if i < 0 {
			return append(escaped, text...)
		}
		r, size := utf8.DecodeRune(text[i:])
		escaped, text = fmt.Appendf(escaped, `%s\u%04x`, text[:i], r), text[i+size:]
	}
}
