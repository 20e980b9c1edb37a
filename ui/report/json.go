// Package report prints a timeline as text, JSON or SVG.
package report

import (
	"cmp"
	"io"
	"slices"
	"time"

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
		Left          bool              `json:"left,omitempty"`
		Status        string            `json:"status"`
		Ready         string            `json:"ready"`
		Restarts      int               `json:"restarts"`
		Created       *time.Time        `json:"created"`
		TimeToReady   *float64          `json:"timeToReadySeconds"`
		Startup       []jsonStage       `json:"startup"`
		StatusChanges long              `json:"statusChanges"`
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
		Unseen bool       `json:"unseen,omitempty"`
	}
	jsonContainer struct {
		Name         string        `json:"name"`
		Kind         timeline.Kind `json:"kind"`
		RestartCount int           `json:"restartCount"`
		UnseenRuns   int           `json:"unseenRuns"`
		Runs         long          `json:"runs"`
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
		LogHasHole bool            `json:"logHasHole,omitempty"`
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
	var pending []long
	pods := slices.Clone(t.Pods)
	slices.SortStableFunc(pods, func(a, b *timeline.Pod) int { return a.Created.Compare(b.Created) })
	for _, p := range pods {
		pod := podJSON(p, t.Now, &pending)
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
	return encode(w, r, &pending)
}

func podJSON(p *timeline.Pod, now time.Time, pending *[]long) jsonPod {
	pod := jsonPod{
		Namespace: p.Name.Namespace, Name: p.Name.Name, UID: p.Object.UID, Phase: p.Object.Status.Phase, Deleted: p.Deleted() && !p.Left, Left: p.Left,
		Status: p.Columns.Status, Ready: p.Columns.Ready(), Restarts: p.Columns.Restarts,
		Created: orNull(p.CreationTime()), TimeToReady: seconds(p.TimeToReady()),
		Startup: []jsonStage{}, Containers: []jsonContainer{}, Findings: []jsonFinding{},
	}
	for _, stage := range p.Startup(now) {
		pod.Startup = append(pod.Startup, jsonStage{stage.Name, stage.Took().Seconds()})
	}
	pod.StatusChanges = long{p.Statuses.Len(), func(i int) any {
		change := p.Statuses.At(i)
		return jsonChange{&change.At, change.Status, change.Unseen}
	}, pending}
	for _, c := range p.Containers {
		pod.Containers = append(pod.Containers, containerJSON(p, c, pending))
	}
	for _, f := range p.Findings(now) {
		pod.Findings = append(pod.Findings, jsonFinding{f.Code, orNull(f.Container), draw.Clean(f.Summary), f.Next})
	}
	return pod
}

func runJSON(c *timeline.Container, i int) jsonRun {
	r := c.Runs.At(i)
	run := jsonRun{
		ID: orNull(r.ID), Number: r.Number, Started: orNull(r.Started), Finished: orNull(r.Finished), Reason: orNull(r.Reason),
		Message: r.Message, Cause: orNull(r.Cause), WaitBefore: seconds(c.WaitBefore(i)), LogLost: r.Log.Lost,
		LogHasHole: r.Log.HasHole(),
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
	return run
}

func containerJSON(p *timeline.Pod, c *timeline.Container, pending *[]long) jsonContainer {
	container := jsonContainer{Name: c.Name, Kind: c.Kind, RestartCount: c.Restarts, UnseenRuns: c.UnseenRuns()}
	container.Runs = long{c.Runs.Len(), func(i int) any { return runJSON(c, i) }, pending}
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
