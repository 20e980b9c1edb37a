package saved

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"podtimeline/watch/human"
	"podtimeline/watch/internal/codec"
	"podtimeline/watch/limits"
	"podtimeline/watch/saved/internal/unpack"
	"podtimeline/watch/timeline"
)

func isRecording(first []byte) bool {
	var probe struct{ At, Type *json.RawMessage }
	return json.Unmarshal(first, &probe) == nil && probe.At != nil && probe.Type != nil
}

func readRecording(in *lines, yield func(timeline.Observation) bool) (warnings []string, err error) {
	var found contents
	for text, ok := in.next(); ok; text, ok = in.next() {
		if text = bytes.TrimSpace(text); !bytes.HasPrefix(text, []byte("{")) && !bytes.HasSuffix(text, []byte("}")) {
			continue // a fence or a prompt
		}
		switch o, err := codec.Decode(text); {
		case errors.Is(err, codec.ErrNewerFormat):
			return nil, err
		case errors.Is(err, limits.ErrExceeded):
			return nil, fmt.Errorf("on line %d, %w", in.number, err)
		case err != nil || o.At.Before(time.Unix(0, 0)):
			found.damaged, found.firstDamaged = found.damaged+1, cmp.Or(found.firstDamaged, in.number)
		default:
			if found.note(o, in.number); !yield(o) {
				return nil, nil
			}
		}
	}
	switch err := in.err(); {
	case err == nil:
		return found.verdict()
	case errors.Is(err, unpack.ErrDamaged) && (found.began || found.pods):
		const damaged = "The recording is damaged: it ends at line %d, and its last lines may be wrong (%v)."
		return []string{fmt.Sprintf(damaged, found.lastGood, err)}, nil
	default:
		return nil, fmt.Errorf("after line %d: %w", in.number, err)
	}
}

// contents is what a recording's lines have been.
type contents struct {
	began, ended, pods              bool
	damaged, firstDamaged, lastGood int
}

func (c *contents) note(o timeline.Observation, line int) {
	c.began = c.began || o.Type == timeline.Began
	c.pods = c.pods || o.Pod != nil
	c.ended, c.lastGood = o.Type == timeline.Ended, line
}

// noEndLine is the one warning that leaves nothing unread.
const noEndLine = "The recording was cut short: it has no end line."

func (c *contents) verdict() (warnings []string, err error) {
	switch {
	case !c.began && !c.pods:
		return nil, errors.New("no line in it holds a readable pod: " + saveHint)
	case c.damaged == 1 && c.firstDamaged > c.lastGood:
		return []string{fmt.Sprintf("The recording was cut short: line %d is incomplete and was left out.", c.firstDamaged)}, nil
	case c.damaged > 0:
		count := human.Plural(c.damaged, "line")
		return []string{fmt.Sprintf("The recording is damaged: %s left out, the first at line %d.", count, c.firstDamaged)}, nil
	case c.began && !c.ended:
		return []string{noEndLine}, nil
	}
	return nil, nil
}
