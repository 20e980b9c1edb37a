package watch

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/rest"
)

// Target chooses pods. With no Name and no Selector it is all of them.
type Target struct {
	Namespace string // empty for all
	Name      string
	Selector  string
	// Title is how the user named it, when that is neither of the above.
	Title string

	cronJob string
}

func (t Target) String() string { return cmp.Or(t.Title, t.Name, t.Selector, "all pods") }

// Scope names the namespace in words.
func (t Target) Scope() string {
	if t.Namespace == "" {
		return "any namespace"
	}
	return fmt.Sprintf("namespace %q", t.Namespace)
}

// matches applies what a server-side selector cannot. A CronJob has no selector:
// its Jobs are named after it and the minute they were due.
func (t Target) matches(pod *corev1.Pod) bool {
	if t.cronJob == "" {
		return true
	}
	suffix, ok := strings.CutPrefix(pod.Labels["job-name"], t.cronJob+"-")
	return ok && (strings.Trim(suffix, "0123456789") == "" || strings.HasPrefix(suffix, "manual"))
}

func (c *Cluster) podRequest(t Target) *rest.Request {
	r := c.Core.Get().Namespace(t.Namespace).Resource("pods").MaxRetries(0)
	if t.Name != "" { // an exact name also lets a Role with resourceNames allow the watch
		r = r.Param("fieldSelector", fields.OneTermEqualSelector("metadata.name", t.Name).String())
	}
	if t.Selector != "" {
		r = r.Param("labelSelector", t.Selector)
	}
	return r
}

// eventRequest selects by name, not UID, to cover every life of a pod. Events
// have no labels, so for many pods it takes the namespace's.
func (c *Cluster) eventRequest(t Target) *rest.Request {
	selector := fields.OneTermEqualSelector("involvedObject.kind", "Pod")
	if t.Name != "" {
		selector = fields.AndSelectors(selector, fields.OneTermEqualSelector("involvedObject.name", t.Name))
	}
	return c.Core.Get().Namespace(t.Namespace).Resource("events").MaxRetries(0).Param("fieldSelector", selector.String())
}

// Pods lists the target's pods once.
func (c *Cluster) Pods(ctx context.Context, t Target) ([]corev1.Pod, error) {
	var list corev1.PodList
	if err := getJSON(ctx, c.podRequest(t), &list); err != nil {
		return nil, c.Explain(err)
	}
	return list.Items, nil
}

// Names lists the names of a core resource, such as pods or namespaces.
func (c *Cluster) Names(ctx context.Context, namespace, resource string) (names []string, err error) {
	var list metav1.PartialObjectMetadataList
	err = getJSON(ctx, c.Core.Get().Namespace(namespace).Resource(resource).Param("limit", "5000").
		SetHeader("Accept", "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1, application/json"), &list)
	for _, item := range list.Items {
		names = append(names, item.Name)
	}
	return names, err
}

func getJSON(ctx context.Context, r *rest.Request, into any) error {
	result := r.Do(ctx)
	if err := result.Error(); err != nil {
		return err
	}
	body, _ := result.Raw() // its error is the one above
	return json.Unmarshal(body, into)
}

// Kind is a type of object that has pods.
type Kind struct{ group, resource string }

var kindNames = map[Kind][]string{
	{"", "pods"}:             {"pod", "po"},
	{"apps", "deployments"}:  {"deployment", "deploy"},
	{"apps", "statefulsets"}: {"statefulset", "sts"},
	{"apps", "daemonsets"}:   {"daemonset", "ds"},
	{"apps", "replicasets"}:  {"replicaset", "rs"},
	{"batch", "jobs"}:        {"job"},
	{"batch", "cronjobs"}:    {"cronjob", "cj"},
}

// ParseKind reads a type as kubectl does: deploy, Deployment, deployments.apps.
func ParseKind(word string) (Kind, error) {
	name, _, _ := strings.Cut(strings.ToLower(word), ".")
	for kind, names := range kindNames {
		if name == kind.resource || slices.Contains(names, name) {
			return kind, nil
		}
	}
	return Kind{}, fmt.Errorf("cannot attach to type %q: use pod, deploy, sts, ds, rs, job or cronjob, or choose pods with -l", word)
}

// Resolve returns the target that stands for a pod or a workload.
func (c *Cluster) Resolve(ctx context.Context, kind Kind, namespace, name string) (Target, error) {
	if kind.group == "" {
		return Target{Namespace: namespace, Name: name}, nil
	}
	t := Target{Namespace: namespace, Title: kindNames[kind][0] + "/" + name}
	var workload struct {
		Spec struct{ Selector *metav1.LabelSelector }
	}
	err := getJSON(ctx, c.Core.Get().AbsPath("/apis", kind.group, "v1").Namespace(namespace).Resource(kind.resource).Name(name).MaxRetries(0), &workload)
	switch {
	case apierrors.IsNotFound(err):
		return t, fmt.Errorf("%w in %s: list them with `kubectl get %s`, or choose another namespace with -n", err, t.Scope(), kind.resource)
	case apierrors.IsForbidden(err):
		return t, fmt.Errorf("%w\nIts selector cannot be read; choose the pods yourself with -l", err)
	case err != nil:
		return t, c.Explain(err)
	case kind.resource == "cronjobs":
		t.Selector, t.cronJob = "job-name", name
		return t, nil
	}
	selector, err := metav1.LabelSelectorAsSelector(workload.Spec.Selector)
	if err != nil || selector.String() == "" {
		return t, fmt.Errorf("%s has no usable selector: choose its pods with -l", t)
	}
	t.Selector = selector.String()
	return t, nil
}
