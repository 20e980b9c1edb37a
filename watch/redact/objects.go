package redact

import (
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"podtimeline/watch/kinds"
)

// editor visits the text of an object that can hold a credential. name is its key, or empty if it has none.
// An editor that returns each text as it is writes nothing, so it can be given an object that is shared.
type editor func(name, text string) string

func (edit editor) named(name string, text *string) {
	if *text == "" {
		return
	}
	if edited := edit(name, *text); edited != *text {
		*text = edited
	}
}

func (edit editor) text(text *string) { edit.named("", text) }

// entries goes in order, so that values get the same numbers each time.
func (edit editor) entries(entries map[string]string) {
	if len(entries) == 0 {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if edited := edit(key, entries[key]); edited != entries[key] {
			entries[key] = edited
		}
	}
}

// commandLine edits lists of arguments as one, since a flag and its value can be apart.
func (edit editor) commandLine(lists ...[]string) {
	const separator = string(argumentEnd)
	joined := separator + strings.Join(slices.Concat(lists...), separator)
	edited := edit("", joined)
	if edited == joined {
		return
	}
	edited = strings.TrimPrefix(edited, separator)
	for _, list := range lists {
		for i := range list {
			list[i], edited, _ = strings.Cut(edited, separator)
		}
	}
}

func (edit editor) object(o kinds.Object) {
	edit.entries(o.GetAnnotations())
	switch o := o.(type) {
	case *corev1.Pod:
		edit.podSpec(&o.Spec)
		edit.podStatus(&o.Status)
	case *corev1.Event:
		edit.text(&o.Message)
	case *corev1.ConfigMap:
		edit.configMap(o)
	case *appsv1.ControllerRevision:
		edit.revision(o)
	case *batchv1.CronJob:
		edit.entries(o.Spec.JobTemplate.Annotations)
		edit.template(kinds.TemplateOf(o))
	default:
		edit.template(kinds.TemplateOf(o))
		edit.conditions(o)
	}
}

func (edit editor) template(template *corev1.PodTemplateSpec) {
	if template != nil {
		edit.entries(template.Annotations)
		edit.podSpec(&template.Spec)
	}
}

func (edit editor) revision(revision *appsv1.ControllerRevision) {
	template, changed := kinds.TemplateOf(revision), false
	editor(func(name, text string) string {
		edited := edit(name, text)
		changed = changed || edited != text
		return edited
	}).template(template)
	if changed {
		kinds.SetTemplate(revision, template)
	}
}

func (edit editor) configMap(config *corev1.ConfigMap) {
	edit.entries(config.Data)
	for _, key := range slices.Sorted(maps.Keys(config.BinaryData)) {
		if edited := edit(key, string(config.BinaryData[key])); edited != string(config.BinaryData[key]) {
			config.BinaryData[key] = []byte(edited)
		}
	}
}

// conditions edits their messages, which can quote a webhook. Each kind has a type of its own for them.
func (edit editor) conditions(o kinds.Object) {
	status := reflect.ValueOf(o).Elem().FieldByName("Status")
	if status.Kind() != reflect.Struct || !status.FieldByName("Conditions").IsValid() {
		return
	}
	for _, condition := range status.FieldByName("Conditions").Seq2() {
		edit.text(condition.FieldByName("Message").Addr().Interface().(*string))
	}
}

func containersOf(spec *corev1.PodSpec) iter.Seq[*corev1.Container] {
	var all []*corev1.Container
	for i := range spec.InitContainers {
		all = append(all, &spec.InitContainers[i])
	}
	for i := range spec.Containers {
		all = append(all, &spec.Containers[i])
	}
	for i := range spec.EphemeralContainers {
		all = append(all, (*corev1.Container)(&spec.EphemeralContainers[i].EphemeralContainerCommon))
	}
	return slices.Values(all)
}

func (edit editor) podSpec(spec *corev1.PodSpec) {
	for c := range containersOf(spec) {
		edit.container(c)
	}
	for _, volume := range spec.Volumes {
		switch {
		case volume.CSI != nil:
			edit.entries(volume.CSI.VolumeAttributes)
		case volume.FlexVolume != nil:
			edit.entries(volume.FlexVolume.Options)
		case volume.GitRepo != nil:
			edit.text(&volume.GitRepo.Repository)
		}
	}
}

func (edit editor) container(c *corev1.Container) {
	edit.commandLine(c.Command, c.Args)
	for i := range c.Env {
		edit.named(c.Env[i].Name, &c.Env[i].Value)
	}
	for _, probe := range []*corev1.Probe{c.LivenessProbe, c.ReadinessProbe, c.StartupProbe} {
		if probe != nil {
			edit.action(probe.Exec, probe.HTTPGet)
		}
	}
	if c.Lifecycle == nil {
		return
	}
	for _, hook := range []*corev1.LifecycleHandler{c.Lifecycle.PostStart, c.Lifecycle.PreStop} {
		if hook != nil {
			edit.action(hook.Exec, hook.HTTPGet)
		}
	}
}

func (edit editor) action(exec *corev1.ExecAction, get *corev1.HTTPGetAction) {
	if exec != nil {
		edit.commandLine(exec.Command)
	}
	if get == nil {
		return
	}
	edit.text(&get.Path)
	for i := range get.HTTPHeaders {
		edit.named(get.HTTPHeaders[i].Name, &get.HTTPHeaders[i].Value)
	}
}

func (edit editor) podStatus(status *corev1.PodStatus) {
	edit.text(&status.Message)
	for i := range status.Conditions {
		edit.text(&status.Conditions[i].Message)
	}
	for _, s := range slices.Concat(status.InitContainerStatuses, status.ContainerStatuses, status.EphemeralContainerStatuses) {
		for _, state := range []corev1.ContainerState{s.State, s.LastTerminationState} {
			if state.Waiting != nil {
				edit.text(&state.Waiting.Message)
			}
			if state.Terminated != nil {
				edit.text(&state.Terminated.Message)
			}
		}
	}
}

// document edits the strings of decoded JSON, and returns it.
func (edit editor) document(name string, value any) any {
	switch value := value.(type) {
	case string:
		return edit(name, value)
	case []any:
		for i := range value {
			value[i] = edit.document("", value[i])
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			name := key
			if variable, isNamed := value["name"].(string); isNamed && key == "value" {
				name = variable
			}
			value[key] = edit.document(name, value[key])
		}
	}
	return value
}
