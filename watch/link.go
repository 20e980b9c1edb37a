package watch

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
	// answerPatience is how long a request may wait for the start of its answer.
	answerPatience = 4 * time.Second
	// pingPatience is how long an HTTP/2 connection may stay silent.
	pingPatience = 8 * time.Second
	// slowPatience replaces answerPatience where a healthy server may be slow: it
	// has answered before, and now lists many objects or asks a webhook or a kubelet.
	slowPatience = 30 * time.Second
)

var errNoAnswer = errors.New("no answer")

// link is what the responses tell about the server, apart from their content.
type link struct {
	patience time.Duration
	skew     atomic.Int64 // the server's clock less ours
	answered atomic.Bool  // the last request got an answer
	http1    atomic.Bool
}

func newLink(requestTimeout time.Duration) *link {
	return &link{patience: cmp.Or(requestTimeout, answerPatience)}
}

func (l *link) now() time.Time {
	return time.Now().Add(time.Duration(l.skew.Load())).UTC().Truncate(time.Microsecond)
}

// setClock reads a Date header. That is in whole seconds, so the local clock is
// trusted for as long as it agrees.
func (l *link) setClock(date string, sent, received time.Time) {
	server, err := http.ParseTime(date)
	if err != nil {
		return
	}
	const slack = 500 * time.Millisecond
	least, most := server.Sub(received), server.Add(time.Second).Sub(sent)
	if skew := time.Duration(l.skew.Load()); skew < least-slack || skew > most+slack {
		l.skew.Store(int64(least + min((most-least)/2, slack)))
	}
}

// roundTripper sits below authentication, so that the time a credential plugin
// spends prompting is not held against the server.
type roundTripper struct {
	*link
	next http.RoundTripper
}

func (t roundTripper) RoundTrip(req *http.Request) (*http.Response, error) {
	patience := t.patience
	if t.answered.Load() && !strings.Contains(req.URL.RawQuery, "watch=true") {
		patience = max(patience, slowPatience)
	}
	ctx, cancel := context.WithCancelCause(req.Context())
	timer := time.AfterFunc(patience, func() { cancel(errNoAnswer) })
	sent := time.Now()
	resp, err := t.next.RoundTrip(req.WithContext(ctx))
	timer.Stop()
	if err != nil {
		if errors.Is(context.Cause(ctx), errNoAnswer) {
			err = errNoAnswer
		}
		cancel(nil)
		return nil, err
	}
	t.answered.Store(true)
	t.http1.Store(resp.ProtoMajor == 1)
	t.setClock(resp.Header.Get("Date"), sent, time.Now())
	resp.Body = cancelOnClose{resp.Body, cancel}
	return resp, nil
}

type cancelOnClose struct {
	io.ReadCloser
	cancel context.CancelCauseFunc
}

func (b cancelOnClose) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}
