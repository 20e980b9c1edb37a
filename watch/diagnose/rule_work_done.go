package diagnose

import (
	"slices"
	"strings"
	"time"

	"podtimeline/watch/evidence"
	"podtimeline/watch/timeline"
)

// This rule is for a pod that cannot finish, because a helper which is no native sidecar outlives its work.
var _ = register(rule[lingeringHelpers]{
	Code:  "work-done",
	Rank:  degraded + 2,
	Needs: evidence.Columns,
	Pod:   checkWorkDone,
	Words: wordWorkDone,
})

type lingeringHelpers struct{ names []string }

// helperWords are in the names of containers that serve others, and so never finish by themselves.
var helperWords = []string{
	"proxy", "envoy", "sidecar", "vault-agent", "daprd", "fluent", "fluentd", "fluentbit", "otel", "promtail", "filebeat",
}

func isAHelper(name string) bool {
	return slices.ContainsFunc(helperWords, func(word string) bool { return strings.Contains("-"+name+"-", "-"+word+"-") })
}

func checkWorkDone(p *pod) *lingeringHelpers {
	var helpers []string
	var done time.Time
	for _, c := range p.Containers {
		switch r := c.Runs.Last(); {
		case c.Kind != timeline.App:
		case c.Running() && isAHelper(c.Name):
			helpers = append(helpers, c.Name)
		case r == nil || r.Cause != timeline.Completed || p.Restarts(c, r):
			return nil
		case r.To.After(done):
			done = r.To
		}
	}
	if len(helpers) == 0 || done.IsZero() || !p.DeleteAsked.IsZero() || !p.hasLasted(done) {
		return nil
	}
	return &lingeringHelpers{helpers}
}

func wordWorkDone(f lingeringHelpers) Finding {
	return Finding{
		Summary:   "Its work is done, but " + strings.Join(f.names, ", ") + " goes on running and keeps the pod from finishing.",
		Next:      advice("Make it a native sidecar: an init container with restartPolicy Always."),
		Container: f.names[0],
	}
}
