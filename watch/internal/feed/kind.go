package feed

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"podtimeline/watch/internal/link"
)

// Kind is a resource in version v1 of an API group, and its Go types.
type Kind struct {
	// Name is the kind as Kubernetes writes it: "ReplicaSet".
	Name, Group, Resource string
	NewObject             func() Object
	NewList               func() runtime.Object

	indexers cache.Indexers
	trim     func(Object)
}

// Indexed returns the kind with an index for Feed.ByIndex.
func (k Kind) Indexed(index string, valueOf func(Object) string) Kind {
	k.indexers = cache.Indexers{index: func(o any) ([]string, error) { return []string{valueOf(o.(Object))}, nil }}
	return k
}

// Trimmed returns the kind with its own way to drop what is not needed, in place of dropping managedFields.
func (k Kind) Trimmed(trim func(Object)) Kind {
	k.trim = trim
	return k
}

func (k Kind) dropUnneeded(o Object) {
	if k.trim == nil {
		o.SetManagedFields(nil)
	} else {
		k.trim(o)
	}
}

// Get reads one object.
func Get(ctx context.Context, l *link.Link, kind Kind, namespace, name string, retries int) (Object, error) {
	o := kind.NewObject()
	err := request(l, kind, Query{Namespace: namespace}).Name(name).MaxRetries(retries).Do(ctx).Into(o)
	kind.dropUnneeded(o)
	return o, err
}

// request returns a GET for the objects of a kind that a query chooses.
func request(l *link.Link, kind Kind, query Query) *rest.Request {
	r := l.Core.Get()
	if kind.Group != "" {
		r = r.AbsPath("/apis", kind.Group, "v1")
	}
	r = r.NamespaceIfScoped(query.Namespace, query.Namespace != "").Resource(kind.Resource).SetHeader("Accept", link.Accept)
	if query.Fields != "" {
		r = r.Param("fieldSelector", query.Fields)
	}
	if query.Labels != "" {
		r = r.Param("labelSelector", query.Labels)
	}
	return r
}
