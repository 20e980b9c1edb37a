package diagnose_test

import (
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtimeline/watch/diagnose"
	"podtimeline/watch/explain"
	"podtimeline/watch/kinds"
	"podtimeline/watch/saved"
	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

type (
	status = corev1.ContainerStatus
	stream = []timeline.Observation
)

// answer is the worst thing that is found: a problem, or else a finding of the first pod.
type answer struct {
	code   diagnose.Code
	detail string
	// summary is followed by the next step in words.
	summary, words string
}

func answerTo(seen stream) answer {
	story := explain.Of(Fold(seen...))
	if len(story.Pods) > 0 && len(story.Findings(story.Pods[0])) > 0 && len(story.Workloads) == 0 && story.Source.Target == "" {
		f := story.Findings(story.Pods[0])[0]
		return answer{f.Code, f.Detail, f.Summary, f.Summary + " " + f.Next.String()}
	}
	if len(story.Problems) == 0 {
		return answer{}
	}
	p := story.Problems[0]
	return answer{p.Code, p.Detail, p.Summary, p.Summary + " " + p.Next.String()}
}

// finds checks the worst answer's code, that it has a summary and a step, and that they say something.
func finds(t *testing.T, code diagnose.Code, says string, seen ...timeline.Observation) answer {
	t.Helper()
	a := answerTo(seen)
	if hasWords := a.summary != "" && len(a.words) > len(a.summary)+1; a.code != code || !hasWords || !strings.Contains(a.words, says) {
		t.Errorf("got %s: %s\nwant %s: %s", a.code, a.words, code, says)
	}
	return a
}

func findsNothing(t *testing.T, seen ...timeline.Observation) {
	t.Helper()
	if a := answerTo(seen); a.code != "" {
		t.Errorf("got %s: %s", a.code, a.words)
	}
}

func worstOf(tl *timeline.Timeline) diagnose.Finding {
	return append(diagnose.Of(tl, tl.Pods[0]).Findings, diagnose.Finding{})[0]
}

func readText(t *testing.T, text string) (seen stream) {
	t.Helper()
	_, err := saved.Read(strings.NewReader(text), func(o timeline.Observation) bool {
		seen = append(seen, o)
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	return seen
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// file reads one in testdata.
func file(t *testing.T, name string) stream {
	t.Helper()
	return readText(t, contentOf(t, "../../testdata/"+name))
}

// seenWith is the observation of Pod, after some changes to it.
func seenWith(at int, s status, changes ...func(*corev1.Pod)) timeline.Observation {
	pod := Pod(s)
	for _, change := range changes {
		change(pod)
	}
	return Seen(at, pod)
}

func until(at int) timeline.Observation {
	return timeline.Observation{At: At(at), Type: timeline.Ended}
}

var (
	creating  = Waiting(status{}, "ContainerCreating", "")
	savedFile = timeline.Observation{Source: &timeline.Source{Saved: true}}
	// manyPods begins a watch of a selector.
	manyPods = timeline.Observation{Source: &timeline.Source{Target: "app=web", Workload: true}}
)

func unready(pod *corev1.Pod) {
	pod.Spec.Containers[0].ReadinessProbe, pod.Status.ContainerStatuses[0].Ready = &corev1.Probe{}, false
}

func neverRestarted(pod *corev1.Pod) { pod.Spec.RestartPolicy = corev1.RestartPolicyNever }

// deletedAt asks for the deletion at a time, with a grace period of 30 s.
func deletedAt(at int) func(*corev1.Pod) {
	return func(pod *corev1.Pod) {
		pod.DeletionTimestamp, pod.DeletionGracePeriodSeconds = new(Stamp(at+30)), new(int64(30))
	}
}

func failedFor(reason, message string) func(*corev1.Pod) {
	return func(pod *corev1.Pod) {
		pod.Status.Phase, pod.Status.Reason, pod.Status.Message = corev1.PodFailed, reason, message
	}
}

func withInit(s status) func(*corev1.Pod) {
	return func(pod *corev1.Pod) {
		s.Name = "init"
		pod.Spec.InitContainers, pod.Status.InitContainerStatuses = []corev1.Container{{Name: s.Name}}, []status{s}
	}
}

func memoryLimit(limit string) func(*corev1.Pod) {
	return func(pod *corev1.Pod) {
		pod.Spec.Containers[0].Resources.Limits = corev1.ResourceList{"memory": resource.MustParse(limit)}
	}
}

func unplaced(pod *corev1.Pod) {
	pod.Spec.NodeName, pod.Status = "", corev1.PodStatus{Phase: corev1.PodPending}
}

// onALostNode is what the node controller leaves of a pod that was ready.
func onALostNode(pod *corev1.Pod) {
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: "False"}, {Type: corev1.ContainersReady, Status: "True"}}
}

func because(reason string, ended status) status {
	ended.State.Terminated.Reason = reason
	return ended
}

// repeated is the observation of an event that first occurred earlier.
func repeated(first, last, count int, reason, message string) timeline.Observation {
	o := Event(last, count, reason, message)
	o.Event.FirstTimestamp = Stamp(first)
	return o
}

// about makes an event one of another object's.
func about(o kinds.Object, event timeline.Observation) timeline.Observation {
	event.Event.InvolvedObject = corev1.ObjectReference{Kind: kinds.NameOf(o), Namespace: o.GetNamespace(), Name: o.GetName(), UID: o.GetUID()}
	return event
}

func node(ready corev1.ConditionStatus, bootID string) *corev1.Node {
	n := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node"}}
	n.Status.Conditions, n.Status.NodeInfo.BootID = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: ready}}, bootID
	return n
}
