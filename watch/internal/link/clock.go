package link

import (
	"net/http"
	"sync/atomic"
	"time"
)

// clock is the local clock, corrected to the API server's.
type clock struct {
	skew atomic.Int64 // the server's clock less ours
}

func (c *clock) now() time.Time {
	return time.Now().Add(time.Duration(c.skew.Load())).UTC().Truncate(time.Microsecond)
}

// set reads a Date header. That is in whole seconds, so the local clock is
// trusted for as long as it agrees.
func (c *clock) set(date string, sent, received time.Time) {
	server, err := http.ParseTime(date)
	if err != nil {
		return
	}
	const slack = 500 * time.Millisecond
	least, most := server.Sub(received), server.Add(time.Second).Sub(sent)
	if skew := time.Duration(c.skew.Load()); skew < least-slack || skew > most+slack {
		c.skew.Store(int64(least + min((most-least)/2, slack)))
	}
}
