package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"
)

// long is an array that is encoded an item at a time, so that a report of any
// length takes little memory.
type long struct {
	len  int
	item func(int) any
	// pending is where encode finds the arrays, in the order of the document.
	pending *[]long
}

// longMark stands for a long array in the document's outline. A string cannot
// end a line this way, and the encoder writes no number like it.
const longMark = "1E0"

func (l long) MarshalJSON() ([]byte, error) {
	if l.len == 0 {
		return []byte("[]"), nil
	}
	*l.pending = append(*l.pending, l)
	return []byte(longMark), nil
}

func marshal(value any, indent []byte) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(string(indent), "  ")
	err := encoder.Encode(value)
	return escapeControls(bytes.TrimSuffix(text.Bytes(), []byte("\n"))), err
}

// encode prints the outline of a document with its long arrays filled in.
func encode(w io.Writer, document any, pending *[]long) error {
	outline, err := marshal(document, nil)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	for line := range bytes.SplitSeq(outline, []byte("\n")) {
		key, marked := bytes.CutSuffix(line, []byte(longMark+","))
		if !marked {
			_, _ = fmt.Fprintf(out, "%s\n", line)
			continue
		}
		array, indent := (*pending)[0], key[:bytes.IndexByte(key, '"')]
		*pending = (*pending)[1:]
		inner, separator := append([]byte("  "), indent...), string(key)+"["
		for i := range array.len {
			item, err := marshal(array.item(i), inner)
			if err != nil {
				return err
			}
			_, _ = fmt.Fprintf(out, "%s\n%s%s", separator, inner, item)
			separator = ","
		}
		_, _ = fmt.Fprintf(out, "\n%s],\n", indent)
	}
	return out.Flush()
}

// escapeControls escapes DEL and the C1 controls, which JSON allows and terminals obey.
func escapeControls(text []byte) (escaped []byte) {
	for {
		i := bytes.IndexFunc(text, func(r rune) bool { return r != '\n' && unicode.IsControl(r) })
		if i < 0 {
			return append(escaped, text...)
		}
		r, size := utf8.DecodeRune(text[i:])
		escaped, text = fmt.Appendf(escaped, `%s\u%04x`, text[:i], r), text[i+size:]
	}
}
