package scenarios

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"podtimeline/watch"
	"podtimeline/watch/kinds"
)

// A controller adopts every ownerless pod that its selector matches, and then deletes
// one pod too many (controller_ref_manager.go). So a pod loses the labels that would
// match. An owner of our own would keep controllers off too, but a disruption budget
// that covers a pod with an unknown controller allows no evictions at all.

// copiedFromAnnotation holds the kind of the controller that a saved pod belonged to.
const copiedFromAnnotation = "podtimeline/copied-from"

// adopterKinds are the built-in controllers that adopt pods. Nothing else reads a ReplicationController.
var adopterKinds = append(kinds.PodMakers(), &kinds.Kind{Name: "ReplicationController", Resource: "replicationcontrollers"})

type adopter struct {
	kind, name string
	selector   labels.Selector
}

func (a adopter) wouldAdopt(pod *corev1.Pod) bool {
	if a.kind == "StatefulSet" && !strings.HasPrefix(pod.Name, a.name+"-") { // it takes only pods named after it
		return false
	}
	return !a.selector.Empty() && a.selector.Matches(labels.Set(pod.Labels))
}

// avoidAdoption takes labels off the launch's pods until no controller would adopt them.
func (l *Launch) avoidAdoption(ctx context.Context) error {
	if len(l.pods()) == 0 {
		return nil
	}
	var adopters []adopter
	var checked, unchecked []string
	for _, kind := range adopterKinds {
		found, err := listAdopters(ctx, l.cluster, kind, l.objects[0].GetNamespace())
		switch {
		case apierrors.IsForbidden(err):
			unchecked = append(unchecked, kind.Resource)
		case err == nil, apierrors.IsNotFound(err):
			adopters, checked = append(adopters, found...), append(checked, kind.Name)
		default:
			return l.cluster.Explain(err)
		}
	}
	for _, pod := range l.pods() {
		own := slices.DeleteFunc(slices.Sorted(maps.Keys(pod.Labels)), isOurLabel)
		switch origin := pod.Annotations[copiedFromAnnotation]; {
		case len(own) == 0:
		case origin != "" && !slices.Contains(checked, origin):
			maps.DeleteFunc(pod.Labels, func(key, _ string) bool { return !isOurLabel(key) })
			l.warn("pod %s runs without its labels (%s), or the %s that it came from might adopt it.", pod.Name, strings.Join(own, ", "), origin)
		case len(unchecked) > 0:
			l.warn("no right to list %s: one whose selector matches pod %s would adopt it.", strings.Join(unchecked, ", "), pod.Name)
		}
		if err := l.dropMatchingLabels(pod, adopters); err != nil {
			return err
		}
	}
	return nil
}

func isOurLabel(key string) bool { return key == launchLabel || key == scenarioLabel }

func (l *Launch) dropMatchingLabels(pod *corev1.Pod, adopters []adopter) error {
	for {
		i := slices.IndexFunc(adopters, func(a adopter) bool { return a.wouldAdopt(pod) })
		if i < 0 {
			return nil
		}
		a := adopters[i]
		requirements, _ := a.selector.Requirements()
		needed := slices.IndexFunc(requirements, func(r labels.Requirement) bool {
			return !isOurLabel(r.Key()) && !r.Matches(labels.Set{})
		})
		if needed < 0 {
			return fmt.Errorf(
				"%s %s selects %q, so it would adopt the pod and delete it: choose another namespace with -n",
				a.kind,
				a.name,
				a.selector,
			)
		}
		key := requirements[needed].Key()
		delete(pod.Labels, key)
		l.warn("pod %s runs without its label %s, or %s %s would adopt it.", pod.Name, key, a.kind, a.name)
	}
}

func listAdopters(ctx context.Context, c *watch.Cluster, kind *kinds.Kind, namespace string) (adopters []adopter, err error) {
	request := func(page string) ([]byte, error) {
		result := at(c.Core.Get(), kind, namespace).Param("limit", "500").Param("continue", page).Do(ctx)
		body, _ := result.Raw() // Error gives the same one in the server's words
		return body, result.Error()
	}
	for page := ""; ; {
		var list struct {
			Metadata metav1.ListMeta
			Items    []struct {
				Metadata struct{ Name string }
				Spec     struct{ Selector json.RawMessage }
			}
		}
		body, err := request(page)
		if err == nil {
			err = json.Unmarshal(body, &list)
		}
		if err != nil {
			return nil, err
		}
		for _, item := range list.Items {
			adopters = append(adopters, adopter{kind.Name, item.Metadata.Name, selectorIn(kind, item.Spec.Selector)})
		}
		if page = list.Metadata.Continue; page == "" {
			return adopters, nil
		}
	}
}

// selectorIn matches nothing if the selector is unusable, as it then is to its controller.
func selectorIn(k *kinds.Kind, text []byte) labels.Selector {
	var spec metav1.LabelSelector
	var into any = &spec
	if k.Name == "ReplicationController" {
		into = &spec.MatchLabels
	}
	if err := json.Unmarshal(text, into); err != nil {
		return labels.Nothing()
	}
	selector, err := metav1.LabelSelectorAsSelector(&spec)
	if err != nil {
		return labels.Nothing()
	}
	return selector
}
