package timeline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Setting is one value of a pod template.
type Setting struct {
	// Path names items of lists by their own names: "containers[app].env[DB_URL]".
	Path, Value string
	// Private marks a value that only the screen may show.
	Private bool
}

// controllersLabels are added to a template by its controller, and so are nobody's change.
var controllersLabels = []string{
	"pod-template-hash", "controller-revision-hash",
	"job-name", "controller-uid", "batch.kubernetes.io/job-name", "batch.kubernetes.io/controller-uid",
}

// settingsOf returns every value of a template, ordered by path.
func settingsOf(template *corev1.PodTemplateSpec) []Setting {
	var all settings
	for key, value := range template.Labels {
		if !slices.Contains(controllersLabels, key) {
			all.add("labels["+key+"]", value)
		}
	}
	for key, value := range template.Annotations {
		if !RepeatsTheManifest(key) {
			all.add("annotations["+key+"]", value)
		}
	}
	spec, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(&template.Spec) // the API's own types always convert
	for key, value := range spec {
		all.add(key, value)
	}
	slices.SortStableFunc(all, func(a, b Setting) int { return cmp.Compare(a.Path, b.Path) })
	return all
}

type settings []Setting

func (s *settings) add(path string, value any) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for key, field := range value {
			s.add(path+"."+key, field)
		}
	case []any:
		s.addList(path, value)
	default:
		*s = append(*s, Setting{Path: path, Value: fmt.Sprint(value)})
	}
}

func (s *settings) addList(path string, items []any) {
	var words []string
	for i, item := range items {
		if fields, isObject := item.(map[string]any); isObject {
			s.addItem(path, i, fields)
		} else {
			words = append(words, fmt.Sprint(item))
		}
	}
	if len(words) > 0 {
		s.add(path, strings.Join(words, " "))
	}
}

func (s *settings) addItem(list string, index int, fields map[string]any) {
	path := fmt.Sprintf("%s[%v]", list, cmp.Or(fields["mountPath"], fields["name"], any(index)))
	if isVariable := strings.HasSuffix(list, ".env") || strings.HasSuffix(list, ".httpHeaders"); !isVariable {
		s.add(path, fields)
		return
	}
	if source, ok := fields["valueFrom"].(map[string]any); ok {
		s.add(path, sourceWords(source))
		return
	}
	value, _ := fields["value"].(string)
	*s = append(*s, Setting{Path: path, Value: value, Private: true})
}

// sourceWords says where a variable comes from: "(from secret db password)".
func sourceWords(source map[string]any) string {
	var words []string
	for _, kind := range slices.Sorted(maps.Keys(source)) {
		ref, _ := source[kind].(map[string]any)
		words = append(words, strings.TrimSuffix(strings.TrimSuffix(kind, "Ref"), "Key"))
		for _, field := range []string{"name", "containerName", "volumeName", "path", "key", "fieldPath", "resource"} {
			if value, set := ref[field]; set {
				words = append(words, fmt.Sprint(value))
			}
		}
	}
	return "(from " + strings.Join(words, " ") + ")"
}
