package scenarios

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtimeline/test/apiserver"
)

func TestNoControllerCanAdoptAPodThatRunMade(t *testing.T) {
	web := metav1.ObjectMeta{Namespace: "default", Name: "web"}
	byApp := &metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}}
	byHash := &metav1.LabelSelector{MatchLabels: map[string]string{"app": "web", "pod-template-hash": "x"}}
	daemonSet := &appsv1.DaemonSet{ObjectMeta: web, Spec: appsv1.DaemonSetSpec{Selector: byApp}}
	statefulSet := &appsv1.StatefulSet{ObjectMeta: web, Spec: appsv1.StatefulSetSpec{Selector: byApp}}
	const (
		plain = "name: p, labels: {app: web, team: a}"
		saved = "name: p, labels: {app: web, team: a}, ownerReferences: [{controller: true, kind: "
	)
	for name, c := range map[string]struct {
		controller apiserver.Object
		metadata   string
		forbidden  bool
		kept       string
		warns      string
	}{
		"saved from a DaemonSet": {daemonSet, saved + "DaemonSet}]", false, "team", "DaemonSet web"},
		"written by hand":        {daemonSet, plain, false, "team", "DaemonSet web"},
		"a bare ReplicaSet": {
			&appsv1.ReplicaSet{ObjectMeta: web, Spec: appsv1.ReplicaSetSpec{Selector: byApp}},
			plain,
			false,
			"team",
			"ReplicaSet web",
		},
		"a Job's own selector": {&batchv1.Job{ObjectMeta: web, Spec: batchv1.JobSpec{Selector: byApp}}, plain, false, "team", "Job web"},
		"a ReplicationController": {
			&corev1.ReplicationController{ObjectMeta: web, Spec: corev1.ReplicationControllerSpec{Selector: byApp.MatchLabels}},
			plain,
			false,
			"team",
			"web",
		},
		"a StatefulSet's name": {statefulSet, "name: web-7, labels: {app: web, team: a}", false, "team", "StatefulSet web"},
		"not a StatefulSet's":  {statefulSet, plain, false, "app team", ""},
		"saved from a Deployment": {
			&appsv1.ReplicaSet{ObjectMeta: web, Spec: appsv1.ReplicaSetSpec{Selector: byHash}},
			"name: p, labels: {app: web, pod-template-hash: x}",
			false,
			"app",
			"",
		},
		"a custom controller":     {statefulSet, saved + "CloneSet}]", false, "", "CloneSet"},
		"saved, with no rights":   {daemonSet, saved + "DaemonSet}]", true, "", "app, team"},
		"trimmed, with no rights": {daemonSet, "name: p, labels: {app: web, controller-revision-hash: x}", true, "", "DaemonSet"},
		"by hand, with no rights": {daemonSet, plain, true, "app team", "no right to list replicasets"},
	} {
		server := apiserver.New(t, c.controller)
		if c.forbidden {
			server.SetFault(apiserver.Refuse(http.StatusForbidden, "").Only(func(r apiserver.Request) bool { return r.Verb == apiserver.List }))
		}
		launch := planned(t, server, "{kind: Pod, metadata: {"+c.metadata+"}}")
		must(0, launch.Create(t.Context()))
		made := server.Objects("pods")[0]
		kept := strings.Join(slices.DeleteFunc(slices.Sorted(maps.Keys(made.GetLabels())), isOurLabel), " ")
		warnings := strings.Join(launch.Warnings(), "\n")
		if kept != c.kept || !strings.Contains(warnings, c.warns) || (warnings == "") != (c.warns == "") || len(made.GetOwnerReferences()) > 0 {
			t.Errorf("%s: kept %q and warned %q", name, kept, warnings)
		}
	}
}

func TestASelectorThatNoPodCanEscapeStopsTheLaunch(t *testing.T) {
	server := apiserver.New(t, &appsv1.ReplicaSet{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "greedy"},
		Spec: appsv1.ReplicaSetSpec{Selector: &metav1.LabelSelector{
			MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "spared", Operator: metav1.LabelSelectorOpDoesNotExist}},
		}},
	})
	err := must(Plan(connect(t, server), []*Scenario{must(Find("crash"))}, "")).Create(t.Context())
	if err == nil || !strings.Contains(err.Error(), "ReplicaSet greedy") || len(server.Objects("pods")) > 0 {
		t.Errorf("got %v", err)
	}
}
