package redact

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/fatal"
	"podtimeline/watch/kinds"
	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

func podWith(variables ...corev1.EnvVar) *corev1.Pod {
	pod := Pod(Running(0, 0))
	pod.Spec.Containers[0].Env = variables
	return pod
}

func logOf(m *Masker, o timeline.Observation) (lines []string) {
	for _, line := range m.Observation(o).Log.Lines {
		lines = append(lines, line.Text)
	}
	return lines
}

func asJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEveryPlaceInAPodAndItsWorkloadsIsMasked(t *testing.T) {
	template := Template("DB_PASSWORD", "madeup-one")
	template.Annotations = map[string]string{"example.com/dsn": "mysql://sync:madeup-two@db/shop", "checksum/secret": "0a1b2c3d4e5f"}
	c := &template.Spec.Containers[0]
	c.Command, c.Args = []string{"app", "--token"}, []string{"madeup three", "--password=madeup four", "madeup-one"}
	c.LivenessProbe = &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{
		Path: "/?token=madeup5", HTTPHeaders: []corev1.HTTPHeader{{Name: "Authorization", Value: "Bearer madeup6"}},
	}}}
	c.Lifecycle = &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Exec: &corev1.ExecAction{Command: []string{"redis-cli", "-a",
		"madeup7"}}}}
	deployment, revision := Deployment("web", 1, template), &appsv1.ControllerRevision{}
	deployment.Status.Conditions = []appsv1.DeploymentCondition{{Message: "the webhook refuses madeup-one"}}
	kinds.SetTemplate(revision, &template)
	pod := PodOf(ReplicaSet(deployment, 1, 0), "a", Ended(0, 0, 1, 1))
	pod.Status.ContainerStatuses[0].State.Terminated.Message = "signing in with madeup-one"
	event := Event(1, 1, "Unhealthy", "Liveness probe failed: madeup6 is refused")
	event.Event.UID, event.Event.InvolvedObject.UID = "event", pod.UID
	m := New(false)
	for _, o := range []timeline.Observation{
		SeenObject(0, deployment), SeenObject(0, revision), Seen(1, pod), event,
		SeenObject(0, ConfigMap("password: madeup8")),
		{Type: timeline.Noted, Text: "cannot reach https://u:madeup9@proxy"},
		{Unknown: `{"type":"LATER","env":[{"name":"TOKEN","value":"madeup"}]}`},
	} {
		before := asJSON(t, o)
		if masked := asJSON(t, m.Observation(o)); strings.Contains(masked, "madeup") {
			t.Errorf("it leaks: %s", masked)
		}
		if asJSON(t, o) != before || asJSON(t, New(true).Observation(o)) != before {
			t.Errorf("the original was changed: %s", before)
		}
	}
	if got := kinds.TemplateOf(m.Observation(SeenObject(0, deployment)).Object); got.Annotations["checksum/secret"] != "0a1b2c3d4e5f" {
		t.Errorf("a digest was masked: %v", got.Annotations)
	}
}

func TestAValueThatChangedStillDiffers(t *testing.T) {
	m := New(false)
	masked := func(value string) string {
		seen := m.Observation(SeenObject(0, Deployment("web", 1, Template("TOKEN", value))))
		return kinds.TemplateOf(seen.Object).Spec.Containers[0].Env[0].Value
	}
	first := masked("madeup-one")
	for i := range 2 * mostPrinted {
		m.Text(fmt.Sprint("token=madeup", i))
	}
	if same, other := masked("madeup-one"), masked("madeup-two"); same != first || other == first {
		t.Errorf("got %s, then %s for the same and %s for another", first, same, other)
	}
}

func TestAPodsOwnValueIsMaskedWhereverItIsPrinted(t *testing.T) {
	for value, lines := range map[string][2]string{
		"made/up-1":         {"with made/up-1, or made%2Fup-1", "with [masked:1], or [masked:2]"},
		"swordfish":         {"swordfish is no swordfishes", "[masked:1] is no swordfishes"},
		"password":          {"password authentication failed", "password authentication failed"},
		"orders":            {`no user "orders"`, `no user "orders"`},
		"madeup01,madeup02": {"tried madeup02", "tried [masked:2]"},
		"1":                 {"exit 1", "exit 1"},
	} {
		m := New(false)
		m.Observation(Seen(0, podWith(corev1.EnvVar{Name: "DB_USER", Value: "orders"}, corev1.EnvVar{Name: "DB_PASSWORD", Value: value})))
		if got := logOf(m, Log(1, 0, lines[0]))[0]; got != lines[1] {
			t.Errorf("got %q, want %q", got, lines[1])
		}
	}
}

func TestAVariableFromAConfigMapIsKnownInEitherOrder(t *testing.T) {
	ref := &corev1.ConfigMapKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: "config"}, Key: "MODE"}
	pod := Seen(0, podWith(corev1.EnvVar{Name: "TOKEN", ValueFrom: &corev1.EnvVarSource{ConfigMapKeyRef: ref}}))
	config := SeenObject(0, ConfigMap("madeup-one"))
	for _, order := range [][]timeline.Observation{{pod, config}, {config, pod}} {
		m := New(false)
		m.Observation(order[0])
		m.Observation(order[1])
		if got := logOf(m, Log(1, 0, "using madeup-one"))[0]; strings.Contains(got, "madeup") {
			t.Errorf("got %q", got)
		}
	}
}

// A recording has no values of variables.
func TestAPasswordThatOneLineGivesAwayIsMaskedInTheOthers(t *testing.T) {
	m := New(false)
	m.Observation(Seen(0, podWith(corev1.EnvVar{Name: "DB_PASSWORD", Value: "(omitted 0a1b)"})))
	got := logOf(m, Log(1, 0, "signing in with madeup-two", "cannot reach postgres://sync:madeup-two@db"))
	if want := []string{"signing in with [masked:1]", "cannot reach postgres://sync:[masked:1]@db"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAPrivateKeyIsMaskedHoweverItsLinesArrive(t *testing.T) {
	lines := []string{
		"loading the key", "-----BEGIN EC PRIVATE KEY-----", "madeupMADEUPmadeupMADEUP0000", "INFO madeupMADEUPmadeupMADEUP1111", "madeup==",
		"-----END EC PRIVATE KEY-----", "done",
	}
	for cut := range lines {
		m := New(false)
		m.Observation(Seen(0, podWith()))
		rest := Log(1, 0, lines[cut:]...)
		tail := logOf(New(false), rest)
		rest.Log.Append = true
		whole := slices.Concat(logOf(m, Log(1, 0, lines[:cut]...)), logOf(m, rest))
		if strings.Contains(fmt.Sprint(whole, tail), "madeup") || whole[0] != lines[0] || whole[6] != "done" {
			t.Errorf("cut at %d: got %q, and the tail alone %q", cut, whole, tail)
		}
	}
}

func TestDeathsThatDifferInTheirTokenAreAlike(t *testing.T) {
	m := New(false)
	for i := range 22_222 {
		m.Text(fmt.Sprint("token=madeup", i))
	}
	if a, b := New(false).Text("FATAL token=abc is refused"), m.Text("FATAL token=xyz is refused"); fatal.Masked(a) != fatal.Masked(b) {
		t.Errorf("%q is not like %q", a, b)
	}
}

func TestNoFatalLineOfTheCorpusIsPickedDifferently(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/crashlogs/*/*.log")
	if len(paths) < 200 {
		t.Fatalf("found %d logs", len(paths))
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		lines := strings.Split(string(text), "\n")
		masked := logOf(New(false), Log(0, 0, lines...))
		for _, ending := range []fatal.Ending{fatal.Failed, fatal.Killed, fatal.Succeeded} {
			if got, want := fatal.Pick(masked, ending), fatal.Pick(lines, ending); got != want {
				t.Errorf("%s: got %+v, want %+v", path, got, want)
			}
		}
	}
}

func TestAValueOnTheLineAfterItsNameIsMasked(t *testing.T) {
	if got := logOf(New(false), Log(1, 0, "- name: DB_PASSWORD", "  value: madeup")); got[1] != "  value: [masked:1]" {
		t.Errorf("got %q", got)
	}
}
