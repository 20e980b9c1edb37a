package apiserver

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
)

func (r Request) key() key { return key{r.Resource, r.Namespace, r.Name} }

func (r Request) groupResource() schema.GroupResource {
	return schema.GroupResource{Resource: r.Resource}
}

func (r Request) number(param string) int {
	n, _ := strconv.Atoi(r.Param(param)) // absent is 0
	return n
}

func (s *Server) get(w http.ResponseWriter, r Request) {
	s.mu.Lock()
	o := s.store.objects[r.key()]
	s.mu.Unlock()
	if o == nil {
		refuse(w, apierrors.NewNotFound(r.groupResource(), r.Name))
		return
	}
	respond(w, r, o)
}

// list pages by position, so its pages agree only while the objects stay as they are.
func (s *Server) list(w http.ResponseWriter, r Request) {
	s.mu.Lock()
	objects := s.store.selected(r)
	page := metav1.ListMeta{ResourceVersion: strconv.Itoa(len(s.store.history))}
	s.mu.Unlock()
	first := min(r.number("continue"), len(objects))
	last := min(first+cmp.Or(r.number("limit"), len(objects)), len(objects))
	if last < len(objects) {
		page.Continue = strconv.Itoa(last)
	}
	respond(w, r, listOf(r.Resource, page, objects[first:last]))
}

func (s *Server) watch(w http.ResponseWriter, r Request) {
	send := startStream(w, r)
	timeout := time.After(time.Duration(cmp.Or(r.number("timeoutSeconds"), 1800)) * time.Second)
	for version := r.number("resourceVersion"); ; {
		s.mu.Lock()
		expired := version < s.store.oldest
		changes, changed := s.store.history[version:], s.store.changed
		s.mu.Unlock()
		if expired {
			send(watch.Event{Type: watch.Error, Object: &apierrors.NewResourceExpired("too old resource version").ErrStatus})
			return
		}
		for _, change := range changes {
			if version++; r.selects(change.Object.(Object)) {
				send(change)
			}
		}
		select {
		case <-changed:
		case <-timeout:
			return
		case <-r.Context().Done():
			return
		}
	}
}

func (s *Server) create(w http.ResponseWriter, r Request) {
	body, _ := io.ReadAll(r.Body) // a body cut short fails to decode
	decoded, _, err := codecs.UniversalDeserializer().Decode(body, nil, nil)
	if err != nil {
		refuse(w, apierrors.NewBadRequest(err.Error()))
		return
	}
	o := decoded.(Object)
	s.mu.Lock()
	taken := s.store.objects[keyOf(o)] != nil
	if !taken {
		o.SetUID(types.UID(fmt.Sprint("created-", len(s.store.history))))
		o.SetCreationTimestamp(metav1.Now())
		o = s.store.record(watch.Added, o)
	}
	s.mu.Unlock()
	if taken {
		refuse(w, apierrors.NewAlreadyExists(r.groupResource(), o.GetName()))
		return
	}
	respond(w, r, o)
}

func (s *Server) delete(w http.ResponseWriter, r Request) {
	var options metav1.DeleteOptions
	body, _ := io.ReadAll(r.Body) // a body cut short fails to decode
	if _, _, err := codecs.UniversalDeserializer().Decode(body, nil, &options); err != nil {
		refuse(w, apierrors.NewBadRequest(err.Error()))
		return
	}
	var refusal *apierrors.StatusError
	s.mu.Lock()
	switch o := s.store.objects[r.key()]; {
	case o == nil:
		refusal = apierrors.NewNotFound(r.groupResource(), r.Name)
	case options.Preconditions != nil && *options.Preconditions.UID != o.GetUID():
		refusal = apierrors.NewConflict(r.groupResource(), r.Name, errors.New("the UID differs"))
	default:
		s.store.record(watch.Deleted, o)
	}
	s.mu.Unlock()
	if refusal != nil {
		refuse(w, refusal)
		return
	}
	respond(w, r, &metav1.Status{Status: metav1.StatusSuccess})
}
