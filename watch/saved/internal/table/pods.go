package table

import (
	"regexp"
	"strings"

	"podtimeline/watch/timeline"
)

// Pod is a row of `kubectl get pods`.
type Pod struct {
	Namespace, Name string
	Columns         timeline.Columns
	Age             Age
	// SinceRestart is unknown before 1.22.
	SinceRestart Age
	// Deleted is known only with --output-watch-events.
	Deleted bool
}

var podRow = regexp.MustCompile(`^(?:(?P<event>ADDED|MODIFIED|DELETED)\s+)?` + namespace + `(?:pod/)?(?P<name>[a-z0-9][a-z0-9.-]*)\s+` +
	`(?P<ready>\d{1,4})/(?P<of>\d{1,4})\s+(?P<status>[A-Z][\w:/]*)\s+(?P<restarts>\d{1,9})(?: \((?P<since>` + age + `) ago\))?\s+` +
	`(?P<age>` + age + `)(?:\s|$)`)

// ParsePod reads a row, with or without -A, -o wide and --show-labels.
func ParsePod(line string) (_ Pod, isARow bool) {
	const enough = 512
	m := match(podRow, strings.TrimSpace(line[:min(len(line), enough)]))
	if m == nil {
		return Pod{}, false
	}
	return Pod{
		Namespace: m["namespace"], Name: m["name"], Age: ParseAge(m["age"]), SinceRestart: ParseAge(m["since"]), Deleted: m["event"] == "DELETED",
		Columns: timeline.Columns{
			Status: m["status"], ReadyContainers: number(m["ready"]), Containers: number(m["of"]), Restarts: number(m["restarts"]),
		},
	}, true
}
