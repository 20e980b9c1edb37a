// Package session drives a timeline from a source, a live watch or a file, and
// knows when to stop. The screen and the printed reports both sit on top of it.
package session

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"podtimeline/watch/timeline"
)

// Each is told of every observation once it is applied, with the pod it concerns, if any.
type Each func(timeline.Observation, *timeline.Pod) error

// Stop is when to stop. The zero value is never.
type Stop struct {
	For   time.Duration
	Until Until
}

// Until is the value of --until.
type Until struct {
	word     string // "", "ready", "done" or "restarts"
	restarts int
}

// Set reads the flag.
func (u *Until) Set(text string) error {
	count, counted := strings.CutPrefix(text, "restarts=")
	switch n, err := strconv.Atoi(count); {
	case text == "ready" || text == "done":
		*u = Until{word: text}
	case counted && err == nil && n >= 0:
		*u = Until{"restarts", n}
	default:
		return errors.New("use ready, done or restarts=N")
	}
	return nil
}

func (u Until) String() string {
	if u.word == "restarts" {
		return fmt.Sprintf("restarts=%d", u.restarts)
	}
	return u.word
}

// Type names the flag's value in help.
func (Until) Type() string { return "condition" }

func (u Until) given() bool { return u.word != "" }

// reached needs every pod to be ready or done, and any one to have the restarts.
func (u Until) reached(t *timeline.Timeline) bool {
	switch u.word {
	case "ready":
		return slices.ContainsFunc(t.Pods, (*timeline.Pod).Ready) && !slices.ContainsFunc(t.Pods, func(p *timeline.Pod) bool {
			return !p.Ready() && !p.Done() && p.DeleteAsked.IsZero()
		})
	case "done":
		return allDone(t)
	case "restarts":
		return slices.ContainsFunc(t.Pods, func(p *timeline.Pod) bool {
			return p.Columns.Restarts >= u.restarts ||
				slices.ContainsFunc(p.Containers, func(c *timeline.Container) bool { return c.Restarts >= u.restarts })
		})
	}
	return false
}

func allDone(t *timeline.Timeline) bool {
	return len(t.Pods) > 0 && !slices.ContainsFunc(t.Pods, func(p *timeline.Pod) bool { return !p.Done() })
}

// UnmetError means that --until, or a scenario's expectation, did not come true.
type UnmetError struct{ Reason string }

func (e UnmetError) Error() string { return e.Reason }
