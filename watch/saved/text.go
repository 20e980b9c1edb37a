package saved

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"podtimeline/watch/limits"
)

// maxDocumentBytes bounds a line, and a JSON value or YAML document of many lines.
// etcd takes objects up to 1.5 MiB, and a list of 5,000 pods is about 60 MiB.
const maxDocumentBytes = 128 << 20

var errTooLarge = fmt.Errorf(
	"a line or document is larger than %d MiB: save fewer pods, as in `kubectl get pod NAME -o json`",
	maxDocumentBytes>>20,
)

// In a compressed file the bound is lower, so that a small file cannot cost much. kubectl's
// output for thousands of alike pods shrinks less than a hundredfold.
const (
	spareUnpackedBytes = 24 << 20
	mostPacking        = 150
)

var errTooPacked = fmt.Errorf("a line or document unpacks to over %d times the file's size: %w", mostPacking, limits.ErrExceeded)

// counter counts the bytes read from a file.
type counter struct {
	io.Reader
	bytes int
}

func (c *counter) Read(into []byte) (int, error) {
	n, err := c.Reader.Read(into)
	c.bytes += n
	return n, err
}

// checkSize refuses a line or a document that is too long.
func (l *lines) checkSize(text []byte) error {
	switch {
	case len(text) > maxDocumentBytes:
		return errTooLarge
	case len(text) > spareUnpackedBytes+mostPacking*l.file.bytes:
		return errTooPacked
	}
	return nil
}

// lines reads text line by line, whatever its compression, encoding and line ends.
type lines struct {
	file    *counter
	scanner *bufio.Scanner
	number  int
	held    bool
}

func newLines(r io.Reader) (*lines, error) {
	l := &lines{file: &counter{Reader: r}}
	in := bufio.NewReader(l.file)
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
	l.scanner = bufio.NewScanner(r)
	l.scanner.Buffer(make([]byte, 64<<10), maxDocumentBytes)
	split := splitLines()
	l.scanner.Split(func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		if advance, line, err = split(data, atEOF); advance == 0 {
			err = l.checkSize(data)
		}
		return advance, line, err
	})
	return l, nil
}

// splitLines ends a line at LF, CRLF or a lone CR. It remembers how far it has
// looked, or a very long line would be searched again after every read.
func splitLines() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		end := len(data)
		for _, mark := range []byte{'\n', '\r'} {
			if i := bytes.IndexByte(data[searched:end], mark); i >= 0 {
				end = searched + i
			}
		}
		// A CR at the very end may be half of a CRLF.
		switch rest := string(data[end:min(end+2, len(data))]); {
		case len(data) == 0, !atEOF && (rest == "" || rest == "\r"):
			searched = end
			return 0, nil, nil
		case rest == "\r\n":
			advance = 1
		}
		searched = 0
		return min(advance+end+1, len(data)), data[:end], nil
	}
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
	return l.scanner.Bytes(), true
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
