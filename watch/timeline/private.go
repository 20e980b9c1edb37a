package timeline

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Omitted begins what a recording holds in place of a private value.
const Omitted = "(omitted"

// Masked begins what stands for a credential: "[masked:3]".
const Masked = "[masked:"

// ChangeCauseAnnotation is where people and kubectl say why they changed a workload.
const ChangeCauseAnnotation = "kubernetes.io/change-cause"

// RepeatsTheManifest reports whether an annotation holds a copy of the whole object, private values and all.
func RepeatsTheManifest(annotation string) bool {
	return annotation == corev1.LastAppliedConfigAnnotation || annotation == "kapp.k14s.io/original"
}

// WithoutValues returns a change-cause that a report or a recording can hold. With --record it
// is kubectl's command line, so it is cut where a value or a patch begins. The template's own
// values are taken out of what is left.
func WithoutValues(cause string, template *corev1.PodTemplateSpec) string {
	const shortestSought = 4 // a shorter one would match parts of ordinary words and numbers
	if i := strings.IndexAny(cause, "={["); i >= 0 {
		cause = cause[:i+1] + "…"
	}
	if template == nil || cause == "" {
		return cause
	}
	for _, setting := range settingsOf(template) {
		if setting.Private && len(setting.Value) >= shortestSought {
			cause = strings.ReplaceAll(cause, setting.Value, "…")
		}
	}
	return cause
}
