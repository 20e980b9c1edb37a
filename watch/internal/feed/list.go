package feed

import (
	"context"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/pager"

	"podtimeline/watch/internal/link"
	"podtimeline/watch/kinds"
)

const (
	// PageSize is kubectl's.
	PageSize = 500
	// pagePatience bounds a page whose body stops coming.
	pagePatience = 2 * time.Minute
)

// List passes each object that a query chooses to each, and waits for a busy server.
func List(ctx context.Context, l *link.Link, kind Kind, query Query, each func(kinds.Object)) error {
	_, err := listPages(ctx, l, kind, query, link.Retries, each)
	return err
}

// listPages returns the resourceVersion of the list.
func listPages(ctx context.Context, l *link.Link, kind Kind, query Query, retries int, each func(kinds.Object)) (string, error) {
	versions := make(chan string, 1) // the pager fetches on a goroutine of its own
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		ctx, cancel := context.WithTimeoutCause(ctx, pagePatience, link.ErrNoAnswer)
		defer cancel()
		r := request(l, kind, query).MaxRetries(retries).Param("limit", strconv.FormatInt(options.Limit, 10))
		if options.Continue != "" {
			r = r.Param("continue", options.Continue)
		}
		page := kind.NewList()
		err := r.Do(ctx).Into(page)
		if err == nil && options.Continue == "" {
			versions <- page.(metav1.ListInterface).GetResourceVersion()
		}
		return page, err
	})
	pages.PageSize, pages.PageBufferSize = PageSize, 0
	// WithAlloc, or one pod that lives on would keep its whole page in memory.
	err := pages.EachListItemWithAlloc(ctx, metav1.ListOptions{}, func(o runtime.Object) error {
		each(o.(kinds.Object))
		return nil
	})
	if err != nil {
		return "", err
	}
	return <-versions, nil
}

// list brings the store up to date by the difference from a fresh list.
func (f *Feed) list(ctx context.Context) error {
	present := map[cache.ObjectName]bool{}
	version, err := listPages(ctx, f.link, f.kind, f.query, 0, func(o kinds.Object) {
		present[cache.MetaObjectToName(o)] = true
		f.apply(watch.Modified, o)
	})
	if err != nil {
		return err
	}
	for _, old := range f.store.all() {
		if !present[cache.MetaObjectToName(old)] {
			f.apply(watch.Deleted, old)
		}
	}
	f.listed, f.version, f.heard = true, version, f.link.Now()
	f.health.setRelisting(false)
	f.handler.Listed()
	return nil
}

// apply passes on a state of an object, unless it is the one already held.
func (f *Feed) apply(change watch.EventType, o kinds.Object) {
	old := f.store.held(o)
	if change != watch.Deleted && sameState(old, o) {
		return
	}
	f.health.changeArrives()
	if old != nil && old.GetUID() != o.GetUID() {
		f.store.put(watch.Deleted, old)
	}
	if o != old {
		f.kind.Trim(o)
	}
	f.store.put(change, o)
}

func sameState(old, o kinds.Object) bool {
	if old == nil || o.GetResourceVersion() == "" {
		return false
	}
	return old.GetUID() == o.GetUID() && old.GetResourceVersion() == o.GetResourceVersion()
}
