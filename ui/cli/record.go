package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"podtimeline/watch/recording"
)

// createRecording opens the file that --record names, if it was given.
func (a *app) createRecording() (*recording.Writer, error) {
	if a.record == "" {
		return nil, nil
	}
	w, err := recording.Create(a.record, a.force)
	switch {
	case errors.Is(err, fs.ErrExist):
		return nil, fmt.Errorf("%s exists and was left alone: choose another name, or add --force to replace it", a.record)
	case err != nil:
		return nil, fmt.Errorf("cannot record: %w\nChoose a folder that exists and that you can write to", err)
	}
	return w, nil
}

// checkRecordIsNoInput refuses a --record that is one of the paths, is in one of them, or is what standard input comes from.
func (a *app) checkRecordIsNoInput(paths ...string) error {
	record, err := os.Stat(a.record)
	if err != nil || !record.Mode().IsRegular() {
		return nil
	}
	for _, path := range paths {
		if a.holds(path, record) {
			return usagef("--record names %s, which this command reads: choose another name", a.record)
		}
	}
	return nil
}

func (a *app) holds(path string, file fs.FileInfo) (found bool) {
	input, err := os.Stat(path)
	if stdin, isFile := a.In.(*os.File); path == "-" && isFile {
		input, err = stdin.Stat()
	}
	if err != nil || !input.IsDir() {
		return err == nil && os.SameFile(input, file)
	}
	folder := os.DirFS(path)
	_ = fs.WalkDir(folder, ".", func(name string, _ fs.DirEntry, _ error) error { // what cannot be read is no input
		info, err := fs.Stat(folder, name)
		found = found || err == nil && os.SameFile(info, file)
		return nil
	})
	return found
}

// isAPipe reports whether an input cannot be read a second time.
func isAPipe(path string) bool {
	info, err := os.Stat(path)
	return path == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular()
}
