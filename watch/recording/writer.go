package recording

import (
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"strings"

	"podtimeline/watch/timeline"
)

// Writer writes a recording as it goes: each line reaches the file before Write returns.
type Writer struct {
	file *os.File
	zip  *gzip.Writer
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
	w := &Writer{file: file}
	if strings.HasSuffix(path, ".gz") {
		w.zip = gzip.NewWriter(file)
	}
	return w, nil
}

// Write appends one observation.
func (w *Writer) Write(o timeline.Observation) error {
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

// Close finishes the file.
func (w *Writer) Close() error {
	if w.zip == nil {
		return w.file.Close()
	}
	return errors.Join(w.zip.Close(), w.file.Close())
}
