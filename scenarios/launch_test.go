package scenarios

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"

	"podtimeline/test/apiserver"
	"podtimeline/watch"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func connect(t *testing.T, server *apiserver.Server) *watch.Cluster {
	t.Helper()
	return must(watch.Connect(server.Kubeconfig(t), &clientcmd.ConfigOverrides{}))
}

func planned(t *testing.T, server *apiserver.Server, manifest string) *Launch {
	t.Helper()
	return must(PlanPod(connect(t, server), must(ParsePod([]byte(manifest)))))
}

const plainPod = "{kind: Pod, metadata: {name: p}}"

func podNamed(name string, uid types.UID) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name, UID: uid}}
}

func TestALaunchRemovesWhatItMade(t *testing.T) {
	server := apiserver.New(t, podNamed("other", "other"))
	launch := planned(t, server, plainPod)
	must(0, launch.Create(t.Context()))
	for range 2 { // it is safe to repeat
		must(launch.Remove(t.Context()))
	}
	if left := server.Objects("pods"); len(left) != 1 || left[0].GetName() != "other" {
		t.Errorf("left %v", left)
	}
}

func TestALaunchLeavesAPodThatHasItsName(t *testing.T) {
	theirs := podNamed("p", "theirs")
	server := apiserver.New(t, theirs)
	refused := planned(t, server, plainPod)
	if err := refused.Create(t.Context()); err == nil || !strings.Contains(err.Error(), "already exists") {
		t.Errorf("got %v", err)
	}
	must(refused.Remove(t.Context()))

	server.Remove(theirs)
	replaced := planned(t, server, plainPod)
	must(0, replaced.Create(t.Context()))
	server.Set(theirs)
	must(replaced.Remove(t.Context()))
	if left := server.Objects("pods"); len(left) != 1 || left[0].GetUID() != "theirs" {
		t.Errorf("left %v", left)
	}
}

// lostAnswer lets the server act, and tells the client that it failed.
type lostAnswer struct{ http.ResponseWriter }

func (w lostAnswer) Write(body []byte) (int, error) {
	w.WriteHeader(http.StatusBadGateway)
	return len(body), nil
}

func TestAPodWhoseCreationWasNotConfirmedIsStillRemoved(t *testing.T) {
	server := apiserver.New(t)
	loseAnswer := func(w http.ResponseWriter, _ apiserver.Request) http.ResponseWriter { return lostAnswer{w} }
	server.SetFault(apiserver.Fault(loseAnswer).Only(apiserver.To(apiserver.Create, "pods")))
	launch := planned(t, server, plainPod)
	if err := launch.Create(t.Context()); err == nil || len(server.Objects("pods")) != 1 {
		t.Fatalf("want an error and a pod, got %v", err)
	}
	must(launch.Remove(t.Context()))
	if left := server.Objects("pods"); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestCleanDeletesOnlyWhatRunMade(t *testing.T) {
	server := apiserver.New(t, podNamed("unlabelled", "1"))
	must(0, planned(t, server, plainPod).Create(t.Context()))
	var made *corev1.Pod
	for _, o := range server.Objects("pods") {
		if o.GetName() == "p" {
			made = o.(*corev1.Pod)
		}
	}
	copied := made.DeepCopy()
	copied.Name = "copied"
	server.Set(copied)
	owned := made.DeepCopy()
	owned.Name, owned.Annotations[madeAsAnnotation] = "owned", "default/owned"
	owned.OwnerReferences = []metav1.OwnerReference{{Kind: "ReplicaSet", Name: "web", Controller: new(true)}}
	server.Set(owned)

	for _, c := range []struct {
		dryRun bool
		left   int
	}{{true, 4}, {false, 3}} {
		deleted := must(Clean(t.Context(), connect(t, server), "default", c.dryRun))
		if !slices.Equal(deleted, []types.NamespacedName{fullName(made)}) || len(server.Objects("pods")) != c.left {
			t.Errorf("dry run %v: deleted %v and left %d", c.dryRun, deleted, len(server.Objects("pods")))
		}
	}
}

func TestAWorkloadIsWrittenToOnlyWhileItIsTheOneThatRunMade(t *testing.T) {
	server := apiserver.New(t)
	launch := must(Plan(connect(t, server), []*Scenario{must(Find("bad-rollout")), must(Find("job-retries"))}, ""))
	must(0, launch.Create(t.Context()))
	theirs := server.Objects("deployments")[0].DeepCopyObject().(apiserver.Object)
	theirs.SetUID("theirs")
	theirs.SetAnnotations(nil)
	server.Set(theirs)
	if found := must(Clean(t.Context(), connect(t, server), "", true)); len(found) != 1 || !strings.HasPrefix(found[0].Name, "job/") {
		t.Errorf("clean would delete %v", found)
	}
	must(launch.Remove(t.Context()))
	if len(server.Objects("deployments")) != 1 || len(server.Objects("jobs")) > 0 {
		t.Error("want their Deployment left and our Job gone")
	}
}
