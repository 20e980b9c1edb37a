// Package report prints a timeline as text, JSON or SVG.
package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"
	"unicode"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"podtimeline/scenarios"
	"podtimeline/ui/draw"
	"podtimeline/watch/timeline"
)

// These types are the JSON report. Keys may be added; none may go or change meaning.
type (
	jsonReport struct {
		Version int        `json:"version"`
		Now     *time.Time `json:"now"`
		Pods    []jsonPod  `json:"pods"`
		Gaps    []jsonGap  `json:"gaps"`
		Notes   []string   `json:"notes"`
	}
	jsonPod struct {
		Namespace     string            `json:"namespace"`
		Name          string            `json:"name"`
		UID           types.UID         `json:"uid"`
		Phase         corev1.PodPhase   `json:"phase"`
		Deleted       bool              `json:"deleted"`
		Status        string            `json:"status"`
		Ready         string            `json:"ready"`
		Restarts      int               `json:"restarts"`
		Created       *time.Time        `json:"created"`
		TimeToReady   *float64          `json:"timeToReadySeconds"`
		Startup       []jsonStage       `json:"startup"`
		StatusChanges []jsonChange      `json:"statusChanges"`
		Containers    []jsonContainer   `json:"containers"`
		Findings      []jsonFinding     `json:"findings"`
		Expectations  []jsonExpectation `json:"expectations,omitempty"`
	}
	jsonStage struct {
		Name    string  `json:"name"`
		Seconds float64 `json:"seconds"`
	}
	jsonChange struct {
		At     *time.Time `json:"at"`
		Status string     `json:"status"`
	}
	jsonContainer struct {
		Name         string        `json:"name"`
		Kind         timeline.Kind `json:"kind"`
		RestartCount int           `json:"restartCount"`
		UnseenRuns   int           `json:"unseenRuns"`
		Runs         []jsonRun     `json:"runs"`
		NextRestart  *jsonWindow   `json:"nextRestart"`
		NextPull     *jsonWindow   `json:"nextPull"`
	}
	jsonRun struct {
		ID         *string         `json:"id"`
		Number     int             `json:"number"`
		Started    *time.Time      `json:"started"`
		Finished   *time.Time      `json:"finished"`
		ExitCode   *int32          `json:"exitCode"`
		Reason     *string         `json:"reason"`
		Message    string          `json:"message,omitempty"`
		Cause      *timeline.Cause `json:"cause"`
		WaitBefore *float64        `json:"waitBeforeSeconds"`
		BackOff    *float64        `json:"backOffBeforeSeconds"`
		Log        []string        `json:"log"`
		LogLost    string          `json:"logLost,omitempty"`
	}
	jsonWindow struct {
		Earliest *time.Time `json:"earliest"`
		Latest   *time.Time `json:"latest"`
		Basis    string     `json:"basis"`
	}
	jsonFinding struct {
		Code      timeline.Code `json:"code"`
		Container *string       `json:"container"`
		Summary   string        `json:"summary"`
		Next      string        `json:"next"`
	}
	jsonExpectation struct {
		Say string `json:"say"`
		Met bool   `json:"met"`
	}
	jsonGap struct {
		From   *time.Time `json:"from"`
		To     *time.Time `json:"to"`
		Reason string     `json:"reason"`
	}
)

// JSON prints the report as one JSON document.
func JSON(w io.Writer, t *timeline.Timeline, guides scenarios.Guides) error {
	r := jsonReport{Version: 1, Now: orNull(t.Now), Pods: []jsonPod{}, Gaps: []jsonGap{}, Notes: append([]string{}, t.Notes...)}
	pods := slices.Clone(t.Pods)
	slices.SortStableFunc(pods, func(a, b *timeline.Pod) int { return a.Created.Compare(b.Created) })
	for _, p := range pods {
		pod := podJSON(p, t.Now)
		if progress := guides[p.Name]; progress != nil && t.Latest(p.Name) == p {
			for i, expectation := range progress.Scenario.Expect {
				pod.Expectations = append(pod.Expectations, jsonExpectation{expectation.Say, progress.Met(i, t.Now)})
			}
		}
		r.Pods = append(r.Pods, pod)
	}
	for _, gap := range t.Gaps {
		r.Gaps = append(r.Gaps, jsonGap{orNull(gap.From), orNull(gap.To), gap.Reason})
	}
	encoder := json.NewEncoder(controlEscaper{w})
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

// controlEscaper escapes DEL and the C1 controls, which JSON allows and terminals obey.
type controlEscaper struct{ out io.Writer }

func (e controlEscaper) Write(text []byte) (int, error) {
	for rest := text; ; {
		i := bytes.IndexFunc(rest, func(r rune) bool { return r != '\n' && unicode.IsControl(r) })
		if i < 0 {
			_, err := e.out.Write(rest)
			return len(text), err
		}
		r, size := utf8.DecodeRune(rest[i:])
		if _, err := fmt.Fprintf(e.out, `%s\u%04x`, rest[:i], r); err != nil {
			return 0, err
		}
		rest = rest[i+size:]
	}
}

func podJSON(p *timeline.Pod, now time.Time) jsonPod {
	pod := jsonPod{
		Namespace: p.Name.Namespace, Name: p.Name.Name, UID: p.Object.UID, Phase: p.Object.Status.Phase, Deleted: p.Deleted(),
		Status: p.Columns.Status, Ready: p.Columns.Ready(), Restarts: p.Columns.Restarts,
		Created: orNull(p.CreationTime()), TimeToReady: seconds(p.TimeToReady()),
		Startup: []jsonStage{}, Containers: []jsonContainer{}, Findings: []jsonFinding{},
	}
	for _, stage := range p.Startup(now) {
		pod.Startup = append(pod.Startup, jsonStage{stage.Name, stage.Took().Seconds()})
	}
	for _, change := range p.Statuses.From(0) {
		pod.StatusChanges = append(pod.StatusChanges, jsonChange{&change.At, change.Status})
	}
	for _, c := range p.Containers {
		pod.Containers = append(pod.Containers, containerJSON(p, c))
	}
	for _, f := range p.Findings(now) {
		pod.Findings = append(pod.Findings, jsonFinding{f.Code, orNull(f.Container), draw.Clean(f.Summary), f.Next})
	}
	return pod
}

func containerJSON(p *timeline.Pod, c *timeline.Container) jsonContainer {
	container := jsonContainer{Name: c.Name, Kind: c.Kind, RestartCount: c.Restarts, UnseenRuns: c.UnseenRuns(), Runs: make([]jsonRun, 0, c.Runs.Len())}
	for i, r := range c.Runs.From(0) {
		run := jsonRun{
			ID: orNull(r.ID), Number: r.Number, Started: orNull(r.Started), Finished: orNull(r.Finished), Reason: orNull(r.Reason),
			Message: r.Message, Cause: orNull(r.Cause), WaitBefore: seconds(c.WaitBefore(i)), LogLost: r.Log.Lost,
		}
		if r.Exited {
			run.ExitCode = &r.ExitCode
		}
		if prev := c.Runs.At(i - 1); run.WaitBefore != nil {
			run.BackOff = seconds(prev.BackOff.Wait, prev.BackOff.Basis != timeline.NoBasis)
		}
		if r.Log.Read {
			run.Log = make([]string, len(r.Log.Lines))
			for n, line := range r.Log.Lines {
				run.Log[n] = line.Text
			}
		}
		container.Runs = append(container.Runs, run)
	}
	if f, ok := p.Forecast(c); ok {
		bases := map[timeline.Basis]string{timeline.Stated: "stated", timeline.Inferred: "inferred"}
		window := &jsonWindow{&f.Earliest, &f.Latest, cmp.Or(bases[f.BackOff.Basis], "unknown")}
		if f.Pull {
			container.NextPull = window
		} else {
			container.NextRestart = window
		}
	}
	return container
}

func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func seconds(d time.Duration, known bool) *float64 {
	if !known {
		return nil
	}
	return new(d.Seconds())
}
