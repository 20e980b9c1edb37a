package timeline

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// maxDeletedPods is the most deleted pods kept. Past it the oldest is dropped.
	maxDeletedPods = 5000
	// Only the latest wholeDeletedPods keep their whole object. The others keep what the fold reads.
	wholeDeletedPods = 100
)

// endLife notes that a pod has gone. In a gap, that is dated by the last moment at
// which it is known to have been there.
func (t *Timeline) endLife(p *Pod, at time.Time, unseen bool) {
	if p.Deleted() {
		return
	}
	if gap := t.Down(); gap != nil {
		at = latest(gap.From, earliest(Observation{Pod: p.Object}.Dated(), t.Now))
	}
	p.end(at, unseen)

	if t.lastDeleted = append(t.lastDeleted, p.key); len(t.lastDeleted) > wholeDeletedPods {
		if old := t.byUID[t.lastDeleted[0]]; old != nil && old.Deleted() {
			old.shrink()
		}
		t.lastDeleted = t.lastDeleted[1:]
	}
	if t.deleted++; t.deleted > maxDeletedPods {
		t.dropOldestDeleted()
	}
}

func (t *Timeline) dropOldestDeleted() {
	i := slices.IndexFunc(t.Pods, (*Pod).Deleted)
	old := t.Pods[i]
	t.Pods = slices.Delete(t.Pods, i, i+1)
	t.deleted--
	t.logBytes -= old.logBytes
	delete(t.byUID, old.key)
	for _, alias := range old.aliases {
		if t.byUID[alias] == old { // a static pod's lives share one
			delete(t.byUID, alias)
		}
	}
	if t.byName[old.Name] == old {
		delete(t.byName, old.Name)
	}
	t.note("The oldest deleted pods were dropped to bound memory.")
}

// shrink lets go of what is large in a pod and says nothing of its life: annotations,
// variables, commands, volumes and placement rules.
func (p *Pod) shrink() {
	p.version++
	meta, spec := &p.Object.ObjectMeta, &p.Object.Spec
	p.Object = &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: meta.Namespace, Name: meta.Name, UID: meta.UID,
			Annotations: mirrorAnnotation(meta), Labels: meta.Labels, OwnerReferences: meta.OwnerReferences, Finalizers: meta.Finalizers,
			CreationTimestamp: meta.CreationTimestamp, DeletionTimestamp: meta.DeletionTimestamp,
			DeletionGracePeriodSeconds: meta.DeletionGracePeriodSeconds,
		},
		Spec: corev1.PodSpec{
			NodeName: spec.NodeName, RestartPolicy: spec.RestartPolicy, ActiveDeadlineSeconds: spec.ActiveDeadlineSeconds,
			SchedulingGates: spec.SchedulingGates, Resources: spec.Resources, Overhead: spec.Overhead,
			InitContainers: shrunkContainers(spec.InitContainers), Containers: shrunkContainers(spec.Containers),
		},
		Status: p.Object.Status,
	}
	for _, c := range p.Containers {
		c.Spec = new(shrunkContainer(*c.Spec))
	}
}

func shrunkContainers(containers []corev1.Container) (shrunk []corev1.Container) {
	for _, c := range containers {
		shrunk = append(shrunk, shrunkContainer(c))
	}
	return shrunk
}

func shrunkContainer(c corev1.Container) corev1.Container {
	c.Command, c.Args, c.Env, c.EnvFrom, c.VolumeMounts, c.SecurityContext, c.Lifecycle = nil, nil, nil, nil, nil, nil, nil
	return c
}

func mirrorAnnotation(meta *metav1.ObjectMeta) map[string]string {
	if own := meta.Annotations[corev1.MirrorPodAnnotationKey]; own != "" {
		return map[string]string{corev1.MirrorPodAnnotationKey: own}
	}
	return nil
}
