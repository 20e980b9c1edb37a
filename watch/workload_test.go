package watch

import (
	"net/http"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"

	"podtimeline/test/apiserver"
	"podtimeline/watch/kinds"
)

func TestResolveReadsAWorkloadsSelector(t *testing.T) {
	web := metav1.ObjectMeta{Namespace: "shop", Name: "web"}
	selector := &metav1.LabelSelector{
		MatchLabels:      map[string]string{"app": "web"},
		MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "tier", Operator: "In", Values: []string{"a", "b"}}},
	}
	server := apiserver.New(t,
		&appsv1.Deployment{ObjectMeta: web, Spec: appsv1.DeploymentSpec{Selector: selector}},
		&appsv1.StatefulSet{ObjectMeta: web},
		&batchv1.CronJob{ObjectMeta: web},
	)
	server.SetFault(apiserver.Refuse(http.StatusForbidden, "").Only(apiserver.To(apiserver.Get, "jobs")))
	cluster, err := Connect(server.Kubeconfig(t), &clientcmd.ConfigOverrides{})
	if err != nil {
		t.Fatal(err)
	}
	of := func(kind *watched) reference { return reference{kind, "shop", "web"} }
	for word, want := range map[string]struct {
		target Target
		says   string
	}{
		"po": {target: Target{Namespace: "shop", Name: "web"}},
		"deployments.apps": {
			target: Target{Namespace: "shop", Selector: "app=web,tier in (a,b)", Title: "deployment/web", workload: of(deployments)},
		},
		"cj":  {target: Target{Namespace: "shop", Selector: "job-name", Title: "cronjob/web", workload: of(cronJobs)}},
		"sts": {says: "no usable selector"},
		"ds":  {says: "kubectl get daemonsets"},
		"job": {says: "choose the pods yourself with -l"},
	} {
		kind, err := kinds.ParseTarget(word)
		if err != nil {
			t.Fatal(err)
		}
		got, err := cluster.Resolve(t.Context(), kind, "shop", "web")
		switch {
		case want.says == "" && (err != nil || got != want.target):
			t.Errorf("%s: got %#v, %v", word, got, err)
		case want.says != "" && (err == nil || !strings.Contains(err.Error(), want.says)):
			t.Errorf("%s: got %v, want %q", word, err, want.says)
		}
	}
}
