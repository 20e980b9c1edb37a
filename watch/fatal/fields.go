package fatal

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

// The names that structured loggers give their fields, the most telling first.
var (
	levelKeys   = []string{"level", "severity", "levelname", "level_name", "lvl", "log.level", "LogLevel", "@level", "@l", "s"}
	messageKeys = []string{"msg", "message", "Message", "@message", "@m", "@mt", "event"}
	errorKeys   = []string{"error", "err", "error.message", "exception", "Exception", "@x", "exc_info", "stack_trace", "cause", "reason"}
	// nestingKeys hold more fields.
	nestingKeys = []string{"fields", "attr", "context"}
)

// jsonLevel finds the level without decoding the line, which most lines do not deserve.
func jsonLevel(text string) Level {
	for _, key := range levelKeys {
		_, rest, found := strings.Cut(text, `"`+key+`":`)
		if !found {
			continue
		}
		rest = strings.TrimLeft(rest, ` "`)
		if level := levelOfValue(rest[:max(strings.IndexAny(rest, `",} `), 0)]); level != NoLevel {
			return level
		}
	}
	return NoLevel
}

func jsonMessage(text string) string {
	var fields map[string]any
	if json.Unmarshal([]byte(text), &fields) != nil {
		return text
	}
	return cmp.Or(messageIn(fields), text)
}

func messageIn(fields map[string]any) string {
	message, failure := firstText(fields, messageKeys), firstText(fields, errorKeys)
	for _, key := range nestingKeys {
		if nested, ok := fields[key].(map[string]any); ok {
			message, failure = cmp.Or(message, firstText(nested, messageKeys)), cmp.Or(failure, firstText(nested, errorKeys))
		}
	}
	return joined(rootOf(message), rootOf(failure))
}

func firstText(fields map[string]any, keys []string) string {
	for _, key := range keys {
		switch value := fields[key].(type) {
		case string:
			if value != "" {
				return value
			}
		case map[string]any:
			return cmp.Or(messageIn(value), firstText(value, []string{"errmsg", "stack"}))
		}
	}
	return ""
}

// rootOf returns the line that explains a field which holds a whole trace, or else the field on one line.
func rootOf(text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	lines := strings.Split(text, "\n")
	for _, r := range reportsIn(parseAll(lines)) {
		if r.isTrace {
			return strings.TrimSpace(lines[r.quote])
		}
	}
	return strings.Join(strings.Fields(text), " ")
}

func joined(message, failure string) string {
	switch {
	case strings.Contains(message, failure):
		return message
	case message == "" || strings.Contains(failure, message):
		return failure
	}
	return strings.TrimSuffix(message, ":") + ": " + failure
}

var logfmtPair = regexp.MustCompile(`(?:^|\s)([\w.@]+)=("(?:[^"\\]|\\.)*"|\S*)`)

// logfmtLevel reads level=error, wherever it is in the line.
func logfmtLevel(text string) Level {
	for _, key := range []string{"level=", "lvl=", "severity="} {
		if before, rest, found := strings.Cut(text, key); found && (before == "" || strings.HasSuffix(before, " ")) {
			value, _, _ := strings.Cut(rest, " ")
			return levelOfValue(strings.Trim(value, `"`))
		}
	}
	return NoLevel
}

// logfmtMessage also reads the pairs that logrus and klog put after a message of their own.
func logfmtMessage(text string) string {
	fields, lead := map[string]any{}, text
	for i, match := range logfmtPair.FindAllStringSubmatchIndex(text, -1) {
		if i == 0 {
			lead = strings.TrimSpace(text[:match[0]])
		}
		fields[text[match[2]:match[3]]] = unquoted(text[match[4]:match[5]])
	}
	message, failure := firstText(fields, messageKeys), firstText(fields, errorKeys)
	if message == "" && failure == "" {
		return text
	}
	return joined(rootOf(cmp.Or(message, unquoted(lead))), rootOf(failure))
}

func unquoted(text string) string {
	if plain, err := strconv.Unquote(text); err == nil {
		return plain
	}
	return text
}
