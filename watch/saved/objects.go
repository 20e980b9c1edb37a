package saved

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtimeline/watch/internal/codec"
	"podtimeline/watch/limits"
	"podtimeline/watch/timeline"
)

// saved reads kubectl's output. That does not say when an object was seen, so
// objects are grouped until a pod repeats, and each group is dated by the latest
// time found in it: the earliest moment at which it can have been saved.
type saved struct {
	yield   func(timeline.Observation) bool
	stopped bool
	group   []timeline.Observation
	inGroup map[string]bool
	now     time.Time
	began   bool

	pods, manifests int
	otherKind       string
}

func readSaved(values documents, yield func(timeline.Observation) bool) (warnings []string, err error) {
	s := saved{yield: yield, inGroup: map[string]bool{}}
	for value, err := range values {
		if err == nil {
			err = s.add(value, timeline.Modified, "")
		}
		switch {
		case s.stopped:
			return nil, nil
		case errors.Is(err, errCutShort) && s.pods > 0:
			warnings = append(warnings, "The file was cut short: its last object is incomplete and was left out.")
		case errors.Is(err, errCutShort):
			return nil, fmt.Errorf("%w: %s", err, saveHint)
		case err != nil:
			return nil, err
		}
	}
	switch {
	case s.pods == 0 && s.manifests > 0:
		return nil, errors.New(
			"it is a manifest without a status, so there is no history to show: start it with `podtimeline run -f FILE`, or " + saveHint,
		)
	case s.pods == 0 && s.otherKind != "":
		return nil, fmt.Errorf("it holds kind %s but no pod: %s", s.otherKind, saveHint)
	case s.pods == 0:
		return nil, errors.New("it holds no pod: " + saveHint)
	}
	if s.flush(); !s.began && !s.stopped {
		return nil, errors.New("the pod in it has no timestamps: " + saveHint)
	}
	return warnings, nil
}

// add reads an object, a list, an array or a watch event. Items of a typed list
// have no kind of their own and take it from the list.
func (s *saved) add(value []byte, change timeline.Type, kind string) error {
	if err := limits.JSON[corev1.Pod](value); err != nil {
		return err
	}
	var envelope struct {
		Kind, APIVersion string
		At               time.Time
		Type             json.RawMessage
		Object           json.RawMessage
		Items            []json.RawMessage
	}
	var into any = &envelope
	if bytes.HasPrefix(bytes.TrimSpace(value), []byte("[")) {
		into = &envelope.Items
	}
	if err := json.Unmarshal(value, into); err != nil {
		return fmt.Errorf("it is not a Kubernetes object in valid JSON (%w): %s", err, saveHint)
	}
	kind = cmp.Or(envelope.Kind, kind)
	if err := limits.Object(value); err != nil && envelope.Items == nil {
		return err
	}
	switch {
	case !envelope.At.IsZero(): // a recording that a tool such as jq has laid out afresh
		return s.addRecorded(value)
	case envelope.Object != nil && envelope.Kind == "":
		// A bookmark's object has no status and an error's is no pod, so both are passed over.
		if bytes.EqualFold(envelope.Type, []byte(`"DELETED"`)) {
			change = timeline.Deleted
		}
		return s.add(envelope.Object, change, "")
	case envelope.Items != nil:
		for _, item := range envelope.Items {
			if err := s.add(item, change, strings.TrimSuffix(kind, "List")); err != nil {
				return err
			}
		}
	default:
		return s.addObject(value, change, metav1.TypeMeta{Kind: kind, APIVersion: envelope.APIVersion})
	}
	return nil
}

func (s *saved) addRecorded(value []byte) error {
	o, err := codec.Decode(value)
	s.began, s.now = true, o.At
	if o.Pod != nil {
		s.pods++
	}
	s.emit(o)
	return err
}

func (s *saved) addObject(value []byte, change timeline.Type, meta metav1.TypeMeta) error {
	switch meta.Kind {
	case "Pod":
		return s.addPod(value, timeline.Observation{Type: change})
	case "Event":
		event, err := decodeEvent(value)
		if err != nil {
			return fmt.Errorf("an event in it is malformed (%w): %s", err, saveHint)
		}
		s.group, s.otherKind = append(s.group, timeline.Observation{Type: change, Event: event}), meta.Kind
		return nil
	}
	s.otherKind = cmp.Or(s.otherKind, meta.Kind)
	if o := codec.DecodeObject(value, meta); o != nil {
		s.group = append(s.group, timeline.Observation{Type: change, Object: o})
	}
	return nil
}

func (s *saved) addPod(value []byte, o timeline.Observation) error {
	if err := json.Unmarshal(value, &o.Pod); err != nil {
		return fmt.Errorf("a pod in it is malformed (%w): %s", err, saveHint)
	}
	if o.Pod == nil || o.Pod.Status.Phase == "" && len(timeline.Statuses(o.Pod)) == 0 {
		s.manifests++
		return nil
	}
	if err := limits.Pod(o.Pod); err != nil {
		return err
	}
	name := o.Pod.Namespace + "/" + o.Pod.Name
	if s.inGroup[name] {
		s.flush()
	}
	s.group, s.inGroup[name] = append(s.group, o), true
	s.pods++
	return nil
}

func (s *saved) flush() {
	for _, o := range s.group {
		if at := o.Dated(); at.After(s.now) {
			s.now = at
		}
	}
	if !s.began && !s.now.IsZero() {
		s.began = true
		s.emit(timeline.Observation{Type: timeline.Began, Source: &timeline.Source{Saved: true}})
	}
	for _, o := range s.group {
		s.emit(o)
	}
	s.group = s.group[:0]
	clear(s.inGroup)
}

func (s *saved) emit(o timeline.Observation) {
	o.At = s.now
	s.stopped = s.stopped || s.began && !s.yield(o)
}

// decodeEvent reads an event from either of the two APIs that serve them.
func decodeEvent(value []byte) (*corev1.Event, error) {
	var event corev1.Event
	if err := json.Unmarshal(value, &event); err != nil || event.InvolvedObject.Name != "" {
		return &event, err
	}
	var newer eventsv1.Event
	err := json.Unmarshal(value, &newer)
	event.InvolvedObject, event.Message, event.Count = newer.Regarding, newer.Note, newer.DeprecatedCount
	event.FirstTimestamp, event.LastTimestamp = newer.DeprecatedFirstTimestamp, newer.DeprecatedLastTimestamp
	return &event, err
}
