package timeline

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// The details of a finding about a probe.
const (
	wrongPort     = "port"
	wrongProtocol = "protocol"
	tooEarly      = "too-early"
	timesOut      = "timeout"
	probeFails    = "failing"
)

// ProbeSettings are those of the probe that fails.
type ProbeSettings struct {
	Delay, Period, Timeout time.Duration
	Threshold              int
	// Port is the one that it tries, and Declared the container's own, which lack it.
	Port, Declared  string
	HasStartupProbe bool
}

// Allows returns about how long after its start a container that never passes is killed.
func (s ProbeSettings) Allows() time.Duration { return s.Delay + time.Duration(s.Threshold)*s.Period }

// probeOf returns a container's "liveness", "readiness" or "startup" probe, or nil.
func probeOf(c *corev1.Container, name string) *corev1.Probe {
	return map[string]*corev1.Probe{"liveness": c.LivenessProbe, "readiness": c.ReadinessProbe, "startup": c.StartupProbe}[name]
}

func probeSettings(c *corev1.Container, probe *corev1.Probe) ProbeSettings {
	const defaultPeriod, defaultThreshold = 10, 3
	s := ProbeSettings{
		Delay:   time.Duration(probe.InitialDelaySeconds) * time.Second,
		Period:  time.Duration(cmp.Or(probe.PeriodSeconds, defaultPeriod)) * time.Second,
		Timeout: time.Duration(cmp.Or(probe.TimeoutSeconds, 1)) * time.Second,

		Threshold: int(cmp.Or(probe.FailureThreshold, defaultThreshold)), HasStartupProbe: c.StartupProbe != nil,
	}
	port, hasPort := portOf(probe)
	if !hasPort {
		return s
	}
	s.Port = port.String()
	isIt := func(p corev1.ContainerPort) bool { return p.Name == s.Port || p.ContainerPort == port.IntVal }
	if slices.ContainsFunc(c.Ports, isIt) {
		return s
	}
	var declared []string
	for _, p := range c.Ports {
		declared = append(declared, strconv.Itoa(int(p.ContainerPort)))
	}
	s.Declared = strings.Join(declared, ", ")
	return s
}

func portOf(probe *corev1.Probe) (_ intstr.IntOrString, hasPort bool) {
	switch {
	case probe.HTTPGet != nil:
		return probe.HTTPGet.Port, true
	case probe.TCPSocket != nil:
		return probe.TCPSocket.Port, true
	case probe.GRPC != nil:
		return intstr.FromInt32(probe.GRPC.Port), true
	}
	return intstr.IntOrString{}, false
}

// What the kubelet's probers print (pkg/probe).
var (
	nobodyListens = []string{"connection refused", "failed to connect service"}
	noSuchPort    = []string{"strconv.Atoi", "port not found", "invalid port"}
	otherProtocol = []string{
		"malformed HTTP", "HTTP response to HTTPS client", "tls: first record", "does not implement the grpc health", "HTTP request to an HTTPS",
	}
	noAnswerInTime = []string{"deadline exceeded", "Client.Timeout", "timed out", "i/o timeout", "did not complete within"}
)

func mentions(text string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// explainProbe fills in the settings of the probe that facts name, and what its output says is wrong.
// killed is the run that it ended, or nil.
func (c *Container) explainProbe(killed *Run, output string, facts *Facts) {
	facts.Message = shortOutput(output)
	probe := probeOf(c.Spec, facts.Probe)
	if probe == nil {
		return
	}
	facts.Settings = probeSettings(c.Spec, probe)
	// A port that has answered is not the wrong one, declared or not.
	mayHavePassed := c.readyRun != ""
	if killed != nil {
		mayHavePassed = !killedAtFirstChance(killed, facts.Settings)
	}
	switch unanswered := mentions(output, nobodyListens); {
	case output == "":
	case mentions(output, otherProtocol):
		facts.Detail = wrongProtocol
	case mentions(output, noSuchPort), unanswered && facts.Settings.Declared != "" && !mayHavePassed:
		facts.Detail = wrongPort
	case unanswered && killed != nil && !mayHavePassed && !c.passedReadiness(killed):
		facts.Detail = tooEarly
	case unanswered: // it has stopped listening, has yet to, or listens elsewhere
	case mentions(output, noAnswerInTime):
		facts.Detail = timesOut
	default:
		facts.Detail = probeFails
	}
}

func (c *Container) passedReadiness(r *Run) bool {
	return c.Spec.ReadinessProbe != nil && c.readyRun == r.ID
}

// killedAtFirstChance reports whether a run never passed its probe, as far as its length tells.
func killedAtFirstChance(r *Run, s ProbeSettings) bool {
	if r.Kill.At.IsZero() || r.Started.IsZero() || r.Cause == Liveness && s.HasStartupProbe {
		return false
	}
	return r.Kill.At.Sub(r.Started) <= s.Allows()+s.Period+time.Duration(s.Threshold)*s.Timeout
}

// shortOutput drops the address, which differs from pod to pod, from a refusal.
func shortOutput(output string) string {
	if strings.HasSuffix(output, "connect: connection refused") {
		return "connection refused"
	}
	return rootError(output)
}
