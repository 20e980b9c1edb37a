package recording

import (
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"

	"podtimeline/watch/timeline"
)

// Writer writes a recording as it goes: each line reaches the file before Write
// returns. A nil Writer writes nothing.
type Writer struct {
	file           *os.File
	zip            *gzip.Writer
	created, ended bool
}

// Create makes a recording that only its owner can read, compressed if the name
// ends in .gz. Without replace it fails with fs.ErrExist rather than touch a file.
func Create(path string, replace bool) (*Writer, error) {
	flags := os.O_WRONLY | os.O_CREATE | os.O_EXCL
	switch info, err := os.Stat(path); {
	case err != nil:
	case !info.Mode().IsRegular(): // a pipe or a device holds nothing to lose
		flags = os.O_WRONLY
	case replace:
		// A new file, not a truncated one, so that the old permissions go too.
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	file, err := os.OpenFile(path, flags, 0o600)
	if err != nil {
		return nil, err
	}
	w := &Writer{file: file, created: flags&os.O_CREATE != 0}
	if strings.HasSuffix(path, ".gz") {
		w.zip = gzip.NewWriter(file)
	}
	return w, nil
}

// Write appends one observation.
func (w *Writer) Write(o timeline.Observation) error {
	if w == nil {
		return nil
	}
	w.ended = o.Type == timeline.Ended
	data, err := encode(o)
	if err != nil {
		return err
	}
	return w.write(data)
}

func (w *Writer) write(data []byte) error {
	if w.zip == nil {
		_, err := w.file.Write(data)
		return err
	}
	if _, err := w.zip.Write(data); err != nil {
		return err
	}
	return w.zip.Flush()
}

// End writes the end line, unless that was the last one written, and closes the file.
func (w *Writer) End(at time.Time) (err error) {
	if w == nil {
		return nil
	}
	if !w.ended {
		err = w.Write(timeline.Observation{At: at, Type: timeline.Ended})
	}
	if w.zip != nil {
		err = errors.Join(err, w.zip.Close())
	}
	return errors.Join(err, w.file.Close())
}

// Discard removes the file of a recording that never got going.
func (w *Writer) Discard() error {
	if w == nil {
		return nil
	}
	if err := w.file.Close(); err != nil || !w.created {
		return err
	}
	return os.Remove(w.file.Name())
}
