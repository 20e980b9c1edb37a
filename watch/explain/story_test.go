package explain

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"podtimeline/watch/diagnose"
	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

// world is a watch of the Deployment "web", whose first revision has one healthy pod.
type world struct {
	timeline.Timeline
	deployment *appsv1.Deployment
	sets       []*appsv1.ReplicaSet
}

func newWorld() *world {
	w := &world{deployment: Deployment("web", 1, Template("DB", "db"))}
	w.Apply(timeline.Observation{At: At(0), Source: &timeline.Source{Target: "deployment/web", Kind: "Deployment", Workload: true}})
	w.Apply(SeenObject(0, ConfigMap("ok")))
	w.Apply(Seen(1, PodOf(w.revise(0, func(*corev1.PodSpec) {}), "first", Running(0, 1))))
	return w
}

func (w *world) revise(at int, change func(*corev1.PodSpec)) *appsv1.ReplicaSet {
	change(&w.deployment.Spec.Template.Spec)
	w.deployment.Generation++
	w.deployment.Status.ObservedGeneration = w.deployment.Generation
	set := ReplicaSet(w.deployment, len(w.sets)+1, at)
	w.sets = append(w.sets, set)
	w.Apply(SeenObject(at, w.deployment))
	w.Apply(SeenObject(at, set))
	return set
}

func (w *world) crash(at int, set *appsv1.ReplicaSet, suffix string) {
	pod := PodOf(set, suffix, After(Ended(0, at-2, at-1, 1), Ended(1, at-1, at, 1)))
	pod.CreationTimestamp = Stamp(at - 2)
	w.Apply(Seen(at, pod))
}

func (w *world) worst(t *testing.T) Problem {
	t.Helper()
	problems := Of(&w.Timeline).Problems
	if len(problems) == 0 {
		t.Fatal("no problem")
	}
	return problems[0]
}

func newImage(spec *corev1.PodSpec) { spec.Containers[0].Image = "app:2" }

func TestChangesCountFromTheLastRevisionThatWorked(t *testing.T) {
	w := newWorld()
	w.crash(20, w.revise(10, newImage), "second")
	w.crash(40, w.revise(30, func(spec *corev1.PodSpec) { spec.Containers[0].Env[0].Value = "other" }), "third")
	p := w.worst(t)
	want := []string{"containers[c].env[DB]", "containers[c].image app:1 app:2"}
	if p.Revision.Number != 3 || p.Changed.Since.Number != 1 || !slices.Equal(fieldsOf(p.Changed), want) {
		t.Errorf("got %s since %s: %q", p.Revision.Name(), p.Changed.Since.Name(), fieldsOf(p.Changed))
	}
	if shown, kept := p.Changed.Sentence(Reveal), strings.Join(Of(&w.Timeline).Sentences(p), " "); !strings.Contains(shown, "other") ||
		strings.Contains(kept, "other") {
		t.Errorf("the screen says %q, and a report %q", shown, kept)
	}
}

func TestARevisionThatHasProvedItselfIsNotSuspected(t *testing.T) {
	w := newWorld()
	set := w.revise(10, newImage)
	w.Apply(Seen(11, PodOf(set, "second", Running(0, 11))))
	w.Apply(Seen(4000, PodOf(set, "second", Ended(0, 11, 4000, 1))))
	if p := w.worst(t); len(p.Changed.Changes) > 0 || strings.Contains(p.Next.String(), "undo") {
		t.Errorf("got %q", Of(&w.Timeline).Sentences(p))
	}
}

func TestAConfigMapEditNeedsNoNewRevision(t *testing.T) {
	w := newWorld()
	set := w.revise(10, newImage)
	w.Apply(Seen(11, PodOf(set, "second", Running(0, 11))))
	w.Apply(SeenObject(30, ConfigMap("broken")))
	w.crash(60, set, "third")
	if got := fieldsOf(w.worst(t).Changed); !slices.Equal(got, []string{"configmaps[config].data[MODE]"}) {
		t.Errorf("got %q", got)
	}
}

func TestEachChangeHasAPlainName(t *testing.T) {
	for want, change := range map[string]func(*corev1.PodSpec){
		"image app:1 → app:2": newImage,
		"env PW set to (from secret db password)": func(s *corev1.PodSpec) {
			key := &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: "db"}, Key: "password"}
			s.Containers[0].Env = append(s.Containers[0].Env, corev1.EnvVar{Name: "PW", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: key}})
		},
		"env DB removed":        func(s *corev1.PodSpec) { s.Containers[0].Env = nil },
		"env NEW added":         func(s *corev1.PodSpec) { s.Containers[0].Env = append(s.Containers[0].Env, corev1.EnvVar{Name: "NEW"}) },
		`args set to "-p 80"`:   func(s *corev1.PodSpec) { s.Containers[0].Args = []string{"-p", "80"} },
		"nodeName node → other": func(s *corev1.PodSpec) { s.NodeName = "other" },
		"container proxy added": func(s *corev1.PodSpec) {
			s.Containers = append(s.Containers, corev1.Container{Name: "proxy", Image: "p"})
		},
		"memory limit set to 64Mi": func(s *corev1.PodSpec) { s.Containers[0].Resources.Limits = limitOf("64Mi") },
	} {
		w := newWorld()
		w.revise(10, change)
		if got := Of(&w.Timeline).Target().Newest().ChangedFromPrevious().Brief(Hide); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func limitOf(memory string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceMemory: resource.MustParse(memory)}
}

func TestARefusalIsAProblemOnlyWhileItStands(t *testing.T) {
	for message, detail := range map[string]string{
		`pods "web-2-" is forbidden: error looking up service account default/a: serviceaccount "a" not found`: "service-account",
		`pods "web-2-x" is forbidden: exceeded quota: q, requested: pods=1, used: pods=1, limited: pods=1`:     "quota",
		`pods "web-2-x" is forbidden: violates PodSecurity "restricted:latest": runAsNonRoot != true`:          "admission",
		`Pod "web-2-x" is invalid: spec.containers[0].image: Required value`:                                   "",
	} {
		w := newWorld()
		set := w.revise(10, newImage)
		set.Status.Conditions = []appsv1.ReplicaSetCondition{
			{Type: appsv1.ReplicaSetReplicaFailure, Status: "True", Reason: "FailedCreate", Message: message, LastTransitionTime: Stamp(10)},
		}
		w.Apply(SeenObject(11, set))
		atFirst := Of(&w.Timeline).Problems
		w.Advance(At(20))
		p := w.worst(t)
		set.Status.Conditions = nil
		w.Apply(SeenObject(21, set))
		if p.Code != diagnose.CreateRefused || p.Detail != detail || len(atFirst)+len(Of(&w.Timeline).Problems) > 0 {
			t.Errorf("%s: got %+v, and at first %+v", message, p, atFirst)
		}
	}
}

func TestPodsThatFailOnOneNodeAloneAreItsProblem(t *testing.T) {
	for elsewhere, want := range map[string]string{"other": "node", "node": ""} {
		w := newWorld()
		healthy := PodOf(w.sets[0], "first", Running(0, 1))
		healthy.Spec.NodeName = elsewhere
		w.Apply(Seen(2, healthy))
		w.crash(100, w.sets[0], "second")
		w.crash(100, w.sets[0], "third")
		if p := w.worst(t); p.Node != want || len(p.Pods) != 2 {
			t.Errorf("with a healthy pod on %s: got %+v", elsewhere, p)
		}
	}
}

func TestANodeHasALaneOnlyWhenItMatters(t *testing.T) {
	w := newWorld()
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node"}}
	node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
	w.Apply(SeenObject(2, node))
	whileWell := Of(&w.Timeline).TroubledNodes(w.Pods)
	w.crash(20, w.sets[0], "second")
	node.Status.Conditions[0].Status = corev1.ConditionUnknown
	w.Apply(SeenObject(30, node))
	story := Of(&w.Timeline)
	if p := w.worst(t); len(whileWell) > 0 || len(story.TroubledNodes(w.Pods)) != 1 || len(story.Problems) != 1 ||
		p.Code != diagnose.NodeNotReady || len(p.Pods) != 2 {
		t.Errorf("got %+v", story.Problems)
	}
}

func TestTheTopOwnerIsNamedWhateverWasObserved(t *testing.T) {
	set := ReplicaSet(Deployment("web", 1, Template("DB", "db")), 1, 0)
	custom := set.DeepCopy()
	custom.OwnerReferences[0].Kind = "Rollout"
	pod := Seen(1, PodOf(set, "first", Running(0, 1)))
	for want, tl := range map[string]*timeline.Timeline{
		"deployment/web": Fold(pod), "rollout/web": Fold(pod, SeenObject(1, custom)), "": Fold(Seen(1, Pod(Running(0, 1)))),
	} {
		if got := Of(tl).Place(tl.Pods[0]).Owner; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAStatefulSetsRollbackIsToldFromItsRevisionsAges(t *testing.T) {
	set := &appsv1.StatefulSet{ObjectMeta: Meta("db", 0, nil), Spec: appsv1.StatefulSetSpec{Template: Template("MODE", "ok")}}
	all := []timeline.Observation{SeenObject(90, set)}
	for number, mode := range map[int64]string{3: "ok", 2: "bad"} {
		revision := &appsv1.ControllerRevision{ObjectMeta: Meta("db-"+mode, int(3-number)*20, set), Revision: number}
		revision.Data.Raw, _ = json.Marshal(appsv1.StatefulSet{Spec: appsv1.StatefulSetSpec{Template: Template("MODE", mode)}})
		all = append(all, SeenObject(90, revision))
	}
	gone := Event(25, 1, "BackOff", "Back-off restarting failed container")
	gone.Event.InvolvedObject.Name = "db-0"
	revisions := Of(Fold(append(all, gone)...)).Workloads[0].Revisions
	if len(revisions) != 3 || revisions[2].Restores != 1 || revisions[0].Trouble() != "" || revisions[1].Trouble() == "" {
		t.Fatalf("got %+v", revisions)
	}
	if got := revisions[1].ChangedSinceItWorked().Brief(Reveal); got != "env MODE ok → bad" {
		t.Errorf("got %q", got)
	}
}

func TestACronJobsFailedRunIsComparedWithItsLastSuccess(t *testing.T) {
	cronJob := &batchv1.CronJob{ObjectMeta: Meta("cron", 0, nil)}
	cronJob.Spec.JobTemplate.Spec.Template = Template("MODE", "bad")
	tl := Fold(timeline.Observation{At: At(0), Source: &timeline.Source{Workload: true}}, SeenObject(0, cronJob))
	for i, end := range []batchv1.JobConditionType{batchv1.JobComplete, batchv1.JobFailed} {
		job := &batchv1.Job{ObjectMeta: Meta(string(end), i, cronJob), Spec: batchv1.JobSpec{Template: Template("MODE", string(end))}}
		job.Spec.Template.Labels["job-name"] = job.Name
		job.Status.Conditions = []batchv1.JobCondition{{Type: end, Status: "True"}}
		tl.Apply(SeenObject(9, job))
	}
	if problems := Of(tl).Problems; len(problems) != 1 || !slices.Equal(fieldsOf(problems[0].Changed), []string{"containers[c].env[MODE]"}) {
		t.Errorf("got %+v", problems)
	}
}

// says gives a pod's second run, as crash made it, its log.
func (w *world) says(at int, pod, line string) {
	o := Log(at, 1, line)
	o.Log.Pod = types.UID(pod)
	w.Apply(o)
}

func TestDeathsAreOneProblemIfTheirMaskedFatalLinesAre(t *testing.T) {
	w := newWorld()
	set := w.revise(10, newImage)
	for pod, line := range map[string]string{
		"a": "11:00:01 FATAL dial 10.0.0.1:5432: timeout", "b": "11:00:07 FATAL dial 10.0.0.9:5433: timeout",
		"replaced": "11:00:09 FATAL dial 10.0.0.2:5432: timeout", "other": "FATAL no such table",
	} {
		w.crash(20, set, pod)
		w.says(20, set.Name+"-"+pod, line)
	}
	w.crash(20, set, "unread")
	gone := w.Latest(types.NamespacedName{Namespace: "default", Name: set.Name + "-replaced"}).Object.DeepCopy()
	gone.DeletionTimestamp = new(Stamp(21))
	w.Apply(timeline.Observation{At: At(21), Type: timeline.Deleted, Pod: gone})
	problems := Of(&w.Timeline).Problems
	if len(problems) != 2 || len(problems[0].Pods)+len(problems[1].Pods) != 4 || problems[0].Times+problems[1].Times != 10 {
		t.Errorf("got %+v", problems)
	}
}

func TestACauseComesBeforeItsVictims(t *testing.T) {
	w := newWorld()
	w.Source = timeline.Source{Workload: true}
	for _, pod := range []string{"a", "b"} {
		w.crash(20, w.sets[0], pod)
		w.says(20, w.sets[0].Name+"-"+pod, "FATAL dial tcp db:5432: connection refused")
	}
	w.crash(20, ReplicaSet(Deployment("db", 1, Template("DB", "db")), 1, 0), "a")
	if p := w.worst(t); p.Owner != "deployment/db" {
		t.Errorf("got %+v", p)
	}
}

func TestClaimsAndNodesNarrowWhatTheSchedulerSays(t *testing.T) {
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: Meta("second", 0, nil)}
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "big", Labels: map[string]string{"disk": "ssd"}}}
	node.Spec.Unschedulable = true
	for message, want := range map[string]string{
		"pod has unbound immediate PersistentVolumeClaims":                                  "claim second is unbound",
		"3 node(s) had volume node affinity conflict":                                       "volume node affinity conflict",
		"1 node(s) were unschedulable, 2 node(s) didn't match Pod's node affinity/selector": "node big, which matches its labels, is cordoned",
	} {
		pod := Pod(corev1.ContainerStatus{})
		pod.Spec.NodeName, pod.Spec.NodeSelector = "", node.Labels
		for _, name := range []string{"first", "second"} {
			source := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name}}
			pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{VolumeSource: source})
		}
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodScheduled, Status: "False", Message: message}}
		if got := Of(Fold(Seen(1, pod), SeenObject(1, claim), SeenObject(1, node))).Problems[0]; !strings.Contains(got.Summary, want) {
			t.Errorf("got %q", got.Summary)
		}
	}
}

func TestTheTaintNamedIsOneThatBarsThePod(t *testing.T) {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "big", Labels: map[string]string{"pool": "gpu"}}}
	node.Spec.Taints = []corev1.Taint{
		{Key: "gpu", Effect: "NoSchedule"}, {Key: "spot", Effect: "PreferNoSchedule"}, {Key: "maintenance", Effect: "NoSchedule"},
	}
	pod := Pod(corev1.ContainerStatus{})
	pod.Spec.NodeName, pod.Spec.NodeSelector = "", node.Labels
	pod.Spec.Tolerations = []corev1.Toleration{{Key: "gpu", Operator: "Exists"}}
	const message = "1 node(s) had untolerated taint(s), 2 node(s) didn't match Pod's node affinity/selector"
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodScheduled, Status: "False", Message: message}}
	if got := Of(Fold(Seen(1, pod), SeenObject(1, node))).Problems[0]; !strings.Contains(got.Summary, "has the taint maintenance") {
		t.Errorf("got %q", got.Summary)
	}
}

func TestAFieldThatChangedInDifferentWaysNamesItsContainers(t *testing.T) {
	old, now := "old", "new"
	d := Difference{Changes: []Change{
		{Field: "containers[app].env[DB_URL]", From: &old, To: &now, Private: true},
		{Field: "initContainers[migrate].env[DB_URL]", To: &now, Private: true},
		{Field: "initContainers[proxy].env[DB_URL]", To: &now, Private: true},
		{Field: "containers[app].image", From: &old, To: &now},
	}}
	if got, want := d.Brief(Hide), "env DB_URL in app, env DB_URL added in migrate and proxy, image old → new"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
