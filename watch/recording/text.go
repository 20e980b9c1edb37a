package recording

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxDocumentBytes bounds a line, and a JSON value or YAML document of many lines.
// etcd takes objects up to 1.5 MiB, and a list of 5,000 pods is about 60 MiB.
const maxDocumentBytes = 128 << 20

var errTooLarge = fmt.Errorf("a line or document is larger than %d MiB: save fewer pods, as in `kubectl get pod NAME -o json`", maxDocumentBytes>>20)

// lines reads text line by line, whatever its compression, encoding and line ends.
type lines struct {
	scanner *bufio.Scanner
	number  int
	held    bool
}

func newLines(r io.Reader) (*lines, error) {
	in := bufio.NewReader(r)
	if head, _ := in.Peek(2); bytes.Equal(head, []byte{0x1f, 0x8b}) {
		unzipped, err := gzip.NewReader(in)
		if err != nil {
			return nil, fmt.Errorf("its gzip header is damaged (%w): copy the file again", err)
		}
		in = bufio.NewReader(unzipped)
	}
	r = in
	switch head, _ := in.Peek(2); {
	case len(head) < 2:
	case head[0] >= 0xef: // a byte order mark
		r = transform.NewReader(in, unicode.BOMOverride(transform.Nop))
	case head[0] != 0 && head[1] == 0:
		r = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Reader(in)
	}
	scanner := bufio.NewScanner(r)
	scanner.Buffer(make([]byte, 64<<10), maxDocumentBytes)
	return &lines{scanner: scanner}, nil
}

// next returns the next line, which is valid until the next call.
func (l *lines) next() ([]byte, bool) {
	if !l.held {
		if !l.scanner.Scan() {
			return nil, false
		}
		l.number++
	}
	l.held = false
	return bytes.TrimRight(l.scanner.Bytes(), "\r"), true
}

// unread makes next return the same line again.
func (l *lines) unread() { l.held = true }

// err returns what stopped the reading. A compressed file that was cut short
// reads as a plain one that was.
func (l *lines) err() error {
	switch err := l.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return errTooLarge
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil
	default:
		return err
	}
}
