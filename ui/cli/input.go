package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
)

// open opens a file, or standard input for "-". The input ends when ctx does, even
// while it is silent: that is how Ctrl-C ends `kubectl get -w | podtimeline replay -`.
func (a *app) open(ctx context.Context, path string) (io.ReadCloser, error) {
	in := io.NopCloser(a.In)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, errors.New("it is a folder: name a file in it")
	}
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, fmt.Errorf("%w: check the path", errors.Unwrap(err))
		}
		in = file
	}
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { _ = w.Close() })
	go func() {
		_, err := io.Copy(w, in)
		w.CloseWithError(errors.Join(err, in.Close()))
	}()
	return r, nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
