package recording

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const omitted = "(omitted)"

// redacted returns a copy of pod without the places where secrets usually sit:
// literal env values, HTTP headers, and annotations that repeat the manifest.
func redacted(pod *corev1.Pod) *corev1.Pod {
	pod = pod.DeepCopy()
	pod.TypeMeta, pod.ManagedFields = metav1.TypeMeta{Kind: "Pod", APIVersion: "v1"}, nil
	redactPod(&pod.ObjectMeta, &pod.Spec)
	return pod
}

func redactAnnotations(annotations map[string]string) {
	delete(annotations, corev1.LastAppliedConfigAnnotation)
	delete(annotations, "kapp.k14s.io/original")
}

func redactPod(meta *metav1.ObjectMeta, spec *corev1.PodSpec) {
	redactAnnotations(meta.Annotations)
	for i := range spec.InitContainers {
		redact(&spec.InitContainers[i])
	}
	for i := range spec.Containers {
		redact(&spec.Containers[i])
	}
	for i := range spec.EphemeralContainers {
		redact((*corev1.Container)(&spec.EphemeralContainers[i].EphemeralContainerCommon))
	}
}

func redact(c *corev1.Container) {
	for i := range c.Env {
		if c.Env[i].Value != "" {
			c.Env[i].Value = omitted
		}
	}
	for _, probe := range []*corev1.Probe{c.LivenessProbe, c.ReadinessProbe, c.StartupProbe} {
		if probe != nil {
			redactHeaders(probe.HTTPGet)
		}
	}
	if c.Lifecycle == nil {
		return
	}
	for _, hook := range []*corev1.LifecycleHandler{c.Lifecycle.PostStart, c.Lifecycle.PreStop} {
		if hook != nil {
			redactHeaders(hook.HTTPGet)
		}
	}
}

func redactHeaders(get *corev1.HTTPGetAction) {
	for i := 0; get != nil && i < len(get.HTTPHeaders); i++ {
		get.HTTPHeaders[i].Value = omitted
	}
}
