package link

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// answerPatience is how long a server that may not be there gets to begin its answer.
	answerPatience = 4 * time.Second
	// SlowPatience replaces it where a healthy server may be slow: it has answered
	// before, and now lists many objects or asks a webhook or a kubelet.
	SlowPatience = 30 * time.Second
	// PingPatience is how long an HTTP/2 connection may stay silent.
	PingPatience = 8 * time.Second

	versionPath = "/version"
)

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

// wire sits below authentication, so that the time a credential plugin spends
// prompting is not held against the server.
type wire struct {
	firstPatience time.Duration // --request-timeout, or 0
	clock         clock
	answered      atomic.Bool
	http1         atomic.Bool
}

func (w *wire) around(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(req *http.Request) (*http.Response, error) {
		ctx, cancel := context.WithCancelCause(req.Context())
		if patience, limited := w.patienceFor(req); limited {
			defer time.AfterFunc(patience, func() { cancel(ErrNoAnswer) }).Stop()
		}
		sent := time.Now()
		resp, err := next.RoundTrip(req.WithContext(ctx))
		if err != nil {
			if errors.Is(context.Cause(ctx), ErrNoAnswer) {
				err = ErrNoAnswer
			}
			cancel(nil)
			return nil, unreachableError{err}
		}
		w.answered.Store(true)
		w.http1.Store(resp.ProtoMajor == 1)
		// A proxy may keep the headers of a stream for minutes after their Date.
		if !isStream(req) {
			w.clock.set(resp.Header.Get("Date"), sent, time.Now())
		}
		resp.Body = cancelOnClose{resp.Body, cancel}
		return resp, nil
	})
}

// patienceFor sets no limit on a stream: some proxies send its headers only with its first data.
func (w *wire) patienceFor(req *http.Request) (_ time.Duration, limited bool) {
	quick := cmp.Or(w.firstPatience, answerPatience)
	switch {
	case isStream(req):
		return 0, false
	case !w.answered.Load(), strings.HasSuffix(req.URL.Path, versionPath):
		return quick, true
	}
	return max(quick, SlowPatience), true
}

func isStream(req *http.Request) bool {
	query := req.URL.Query()
	return query.Get("watch") == "true" || query.Get("follow") == "true"
}

type cancelOnClose struct {
	io.ReadCloser
	cancel context.CancelCauseFunc
}

func (b cancelOnClose) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}
