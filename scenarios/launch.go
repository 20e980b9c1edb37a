package scenarios

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"

	"podtimeline/watch"
)

// What marks a pod as ours. A copy of it (kubectl debug, a template) can inherit
// the labels, so the annotation also gives the name that it was made under.
const (
	launchLabel      = "podtimeline/launch"
	scenarioLabel    = "podtimeline/scenario"
	madeAsAnnotation = "podtimeline/made-as"
)

// Launch is the pods of one `run`. It writes to no others.
type Launch struct {
	cluster  *watch.Cluster
	id       string
	pods     []*corev1.Pod
	warnings []string

	acting  sync.Map // the names of pods being deleted or recreated
	deleted sync.Map // the UIDs of pods that this launch has asked to delete

	mu   sync.Mutex
	made map[string]types.UID // by name; empty while a create's outcome is unknown
}

// Plan prepares to launch scenarios, each under a name of its own.
func Plan(c *watch.Cluster, chosen []*Scenario, image string) (*Launch, error) {
	l := newLaunch(c)
	for _, s := range chosen {
		pod, err := s.pod(image)
		if err != nil {
			return nil, err
		}
		pod.Name, pod.GenerateName, pod.Labels = "", s.Name+"-", map[string]string{scenarioLabel: s.Name}
		l.add(pod)
	}
	return l, nil
}

// PlanPod prepares to launch a user's own pod.
func PlanPod(c *watch.Cluster, pod *corev1.Pod) (*Launch, error) {
	if c.NamespaceChosen && pod.Namespace != "" && pod.Namespace != c.Namespace {
		return nil, fmt.Errorf("the manifest is for namespace %q and -n says %q: drop one of them", pod.Namespace, c.Namespace)
	}
	l := newLaunch(c)
	delete(pod.Labels, scenarioLabel)
	l.add(pod)
	return l, nil
}

func newLaunch(c *watch.Cluster) *Launch {
	return &Launch{cluster: c, id: rand.String(10), made: map[string]types.UID{}}
}

// add names the pod here, not on the server, so that it can be watched before it exists.
func (l *Launch) add(pod *corev1.Pod) {
	pod.Name, pod.Namespace = cmp.Or(pod.Name, pod.GenerateName+rand.String(5)), cmp.Or(pod.Namespace, l.cluster.Namespace)
	pod.GenerateName = ""
	metav1.SetMetaDataLabel(&pod.ObjectMeta, launchLabel, l.id)
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, madeAsAnnotation, fullName(pod).String())
	l.pods = append(l.pods, pod)
}

func fullName(pod *corev1.Pod) types.NamespacedName {
	return types.NamespacedName{Namespace: pod.Namespace, Name: pod.Name}
}

// Finalizers returns those that the manifests set, which will hold the pods' deletion.
func (l *Launch) Finalizers() (names []string) {
	for _, pod := range l.pods {
		names = append(names, pod.Finalizers...)
	}
	return names
}

// Len returns the number of pods.
func (l *Launch) Len() int { return len(l.pods) }

// Target returns what to watch.
func (l *Launch) Target() watch.Target {
	if len(l.pods) == 1 {
		return watch.Target{Namespace: l.pods[0].Namespace, Name: l.pods[0].Name}
	}
	return watch.Target{Namespace: l.pods[0].Namespace, Selector: launchLabel + "=" + l.id, Title: fmt.Sprintf("%d scenarios", len(l.pods))}
}

// Create creates the pods. It never replaces one that exists.
func (l *Launch) Create(ctx context.Context) error {
	if err := l.avoidAdoption(ctx); err != nil {
		return err
	}
	for _, pod := range l.pods {
		if err := l.create(ctx, pod); apierrors.IsAlreadyExists(err) {
			return fmt.Errorf(
				"pod %q already exists and was left alone: watch it with `podtimeline attach %[1]s -n %s`, or change the name",
				pod.Name,
				pod.Namespace,
			)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// Warnings returns how Create changed the pods, and what it could not check.
func (l *Launch) Warnings() []string { return l.warnings }

func (l *Launch) warn(format string, args ...any) {
	l.warnings = append(l.warnings, fmt.Sprintf(format, args...))
}

// Deleted reports whether it was this launch that asked for a pod's deletion.
func (l *Launch) Deleted(pod types.UID) bool {
	_, ok := l.deleted.Load(pod)
	return ok
}

func (l *Launch) create(ctx context.Context, pod *corev1.Pod) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	var made corev1.Pod
	err := l.cluster.Core.Post().Namespace(pod.Namespace).Resource("pods").Body(pod).Do(ctx).Into(&made)
	var refusal apierrors.APIStatus
	if errors.As(err, &refusal) && refusal.Status().Code < 500 {
		return fmt.Errorf("the server refused the pod: %w", err)
	}
	l.made[pod.Name] = made.UID
	return l.cluster.Explain(err)
}

// Do deletes one of the launch's pods and, for Recreate, creates it again once it has gone.
func (l *Launch) Do(ctx context.Context, due Due) error {
	i := slices.IndexFunc(l.pods, func(pod *corev1.Pod) bool { return pod.Name == due.Pod.Name })
	if i < 0 {
		return fmt.Errorf("pod %s was not made by this run", due.Pod.Name)
	}
	if _, busy := l.acting.LoadOrStore(due.Pod.Name, true); busy {
		return errors.New("it is being deleted already")
	}
	defer l.acting.Delete(due.Pod.Name)
	if err := l.remove(ctx, l.pods[i]); err != nil || due.Do != Recreate {
		return err
	}
	for {
		// A pod keeps its name until its grace period is over.
		if err := l.create(ctx, l.pods[i]); !apierrors.IsAlreadyExists(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(500 * time.Millisecond):
		}
	}
}

func (l *Launch) remove(ctx context.Context, pod *corev1.Pod) error {
	l.mu.Lock()
	uid, tried := l.made[pod.Name]
	l.mu.Unlock()
	if tried && uid == "" {
		// The create was cut off, and may have got through.
		found, err := l.cluster.Pods(ctx, watch.Target{Namespace: pod.Namespace, Name: pod.Name, Selector: launchLabel + "=" + l.id})
		if err != nil || len(found) == 0 {
			return err
		}
		uid = found[0].UID
	}
	if uid == "" {
		return nil
	}
	l.deleted.Store(uid, true)
	return deletePod(ctx, l.cluster, pod, uid)
}

// Remove deletes the pods that were made, and returns those that may be left.
func (l *Launch) Remove(ctx context.Context) (left []string, err error) {
	for _, pod := range l.pods {
		if failure := l.remove(ctx, pod); failure != nil {
			left, err = append(left, pod.Name), failure
		}
	}
	return left, err
}

// Made returns the names of the pods that were, or may have been, created.
func (l *Launch) Made() (names []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, pod := range l.pods {
		if _, tried := l.made[pod.Name]; tried {
			names = append(names, pod.Name)
		}
	}
	return names
}
