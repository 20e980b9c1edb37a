package apiserver

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
)

// Object is anything that the server holds.
type Object interface {
	runtime.Object
	metav1.Object
}

type key struct{ resource, namespace, name string }

func keyOf(o Object) key {
	resource := strings.ToLower(reflect.TypeOf(o).Elem().Name()) + "s"
	return key{resource, o.GetNamespace(), o.GetName()}
}

// store is the objects and their history. A change's resourceVersion is its
// place in the history, from 1.
type store struct {
	objects map[key]Object
	history []watch.Event
	// oldest is the oldest resourceVersion that a watch can start from.
	oldest int
	// changed is closed, and replaced, at every change.
	changed chan struct{}
}

func newStore() store { return store{objects: map[key]Object{}, changed: make(chan struct{})} }

func (s *store) record(change watch.EventType, o Object) Object {
	o = o.DeepCopyObject().(Object)
	o.SetResourceVersion(strconv.Itoa(len(s.history) + 1))
	s.objects[keyOf(o)] = o
	if change == watch.Deleted {
		delete(s.objects, keyOf(o))
	}
	s.history = append(s.history, watch.Event{Type: change, Object: o})
	close(s.changed)
	s.changed = make(chan struct{})
	return o
}

// selected returns the objects that a request covers, by namespace and name.
func (s *store) selected(r Request) (objects []Object) {
	for _, o := range s.objects {
		if r.selects(o) {
			objects = append(objects, o)
		}
	}
	slices.SortFunc(objects, func(a, b Object) int {
		return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
	})
	return objects
}

// Set adds or changes an object. One with a new UID replaces the one that had its name.
func (s *Server) Set(o Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch old := s.store.objects[keyOf(o)]; {
	case old == nil:
		s.store.record(watch.Added, o)
	case old.GetUID() == o.GetUID():
		s.store.record(watch.Modified, o)
	default:
		s.store.record(watch.Deleted, old)
		s.store.record(watch.Added, o)
	}
}

// Remove deletes an object, which is its last state.
func (s *Server) Remove(o Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.store.record(watch.Deleted, o)
}

// Compact forgets the history so far: a watch from before now is told 410 Gone.
func (s *Server) Compact() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.store.oldest = len(s.store.history)
}

// Objects returns what the server holds of a resource, such as "pods".
func (s *Server) Objects(resource string) (objects []Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for k, o := range s.store.objects {
		if k.resource == resource {
			objects = append(objects, o)
		}
	}
	return objects
}
