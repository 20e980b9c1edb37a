package kinds

import (
	"reflect"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/kubernetes/scheme"
)

func TestNamesAgreeWithTheClientsScheme(t *testing.T) {
	for _, k := range All {
		known, _, err := scheme.Scheme.ObjectKinds(k.New())
		if err != nil {
			t.Fatal(err)
		}
		resource, _ := meta.UnsafeGuessKindToResource(known[0])
		if k.Name != known[0].Kind || k.APIVersion() != known[0].GroupVersion().String() || k.Resource != resource.Resource {
			t.Errorf("%s %s %s is %v", k.APIVersion(), k.Name, k.Resource, known[0])
		}
		if list := reflect.TypeOf(k.NewList()).Elem().Name(); list != k.Name+"List" {
			t.Errorf("%s comes in a %s", k.Name, list)
		}
		if hasTemplate := TemplateOf(k.New()) != nil; hasTemplate != k.IsWorkload {
			t.Errorf("%s: a template is %v", k.Name, hasTemplate)
		}
	}
}

func TestATargetIsNamedAsKubectlNamesIt(t *testing.T) {
	for word, want := range map[string]*Kind{
		"po": Pod, "Deployment": Deployment, "deployments.apps": Deployment, "sts": StatefulSet, "cj": CronJob, "": nil, "node": nil, "svc": nil,
	} {
		if got, err := ParseTarget(word); got != want || (err == nil) != (want != nil) {
			t.Errorf("%q is %v, %v", word, got, err)
		}
	}
}
