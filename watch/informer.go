package watch

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
)

// HTTP/1 has no pings, so there a watch is renewed this often to prove the server alive.
const http1Renewal = 10 * time.Second

type object interface {
	runtime.Object
	metav1.Object
}

type objectList interface {
	runtime.Object
	metav1.ListInterface
}

// feed is one unbroken list and watch, behind a shared informer.
//
// An informer hides outages from its error handler and waits 30 s and more between
// retries. So a feed reports the first failure by cancelling ctx, and its owner
// opens a new feed in its own time.
type feed struct {
	ctx  context.Context
	fail context.CancelCauseFunc
	link *link

	request   func() *rest.Request
	newList   func() objectList
	newObject func() object

	// list and watch are opened before the informer starts, so that errors come at once.
	list  objectList
	watch apiwatch.Interface
	heard atomic.Pointer[time.Time]
}

func (f *feed) open(ctx context.Context) (err error) {
	f.ctx, f.fail = context.WithCancelCause(ctx)
	f.list = f.newList()
	if err = getJSON(f.ctx, f.request(), f.list); err == nil {
		f.watch, err = f.watchFrom(f.list.GetResourceVersion())
	}
	if err != nil {
		f.fail(err)
	}
	return err
}

// start runs an informer until the feed fails.
func (f *feed) start(indexers cache.Indexers, handle func(change apiwatch.EventType, o object)) cache.SharedIndexInformer {
	informer := cache.NewSharedIndexInformer(f, f.newObject(), 0, indexers)
	_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(o any) { handle(apiwatch.Added, o.(object)) },
		UpdateFunc: func(_, o any) { handle(apiwatch.Modified, o.(object)) },
		DeleteFunc: func(o any) {
			if tombstone, ok := o.(cache.DeletedFinalStateUnknown); ok {
				o = tombstone.Obj
			}
			handle(apiwatch.Deleted, o.(object))
		},
	})
	if err != nil {
		f.fail(err)
	}
	go informer.RunWithContext(f.ctx)
	return informer
}

// IsWatchListSemanticsUnSupported makes the informer use List and Watch as they are.
func (*feed) IsWatchListSemanticsUnSupported() bool { return true }

// List gives the informer the list that open made. To need another is to have missed something.
func (f *feed) List(metav1.ListOptions) (runtime.Object, error) {
	list := f.list
	if f.list = nil; list == nil {
		err := errors.New("the watch ended")
		f.fail(err)
		return nil, err
	}
	return list, nil
}

// Watch gives the informer the watch that open made, and then renews it.
func (f *feed) Watch(options metav1.ListOptions) (w apiwatch.Interface, err error) {
	if w, f.watch = f.watch, nil; w != nil {
		return w, nil
	}
	if w, err = f.watchFrom(options.ResourceVersion); err != nil {
		f.fail(err)
	}
	return w, err
}

// watchFrom does not use rest.Request.Watch, which turns a dead server into an empty watch.
func (f *feed) watchFrom(version string) (apiwatch.Interface, error) {
	renewal := 10 * time.Minute
	if f.link.http1.Load() {
		renewal = http1Renewal
	}
	ctx, cancel := context.WithTimeout(f.ctx, renewal+2*time.Second)
	body, err := f.request().Param("watch", "true").Param("allowWatchBookmarks", "true").Param("resourceVersion", version).
		Param("timeoutSeconds", strconv.Itoa(int(renewal.Seconds()))).Stream(ctx)
	if err != nil {
		cancel()
		return nil, err
	}
	f.hear()
	d := &decoder{f, ctx, json.NewDecoder(body), func() { cancel(); _ = body.Close() }}
	return apiwatch.NewStreamWatcher(d, apierrors.NewClientErrorReporter(500, "GET", "ClientWatchDecoding")), nil
}

func (f *feed) hear() {
	now := f.link.now()
	f.heard.Store(&now)
}

// silentSince returns the earliest time at which a feed that failed may have gone deaf.
func (f *feed) silentSince() time.Time {
	now, heard := f.link.now(), *f.heard.Load()
	switch {
	case !hung(context.Cause(f.ctx)):
		return now
	case f.link.http1.Load() || now.Sub(heard) < pingPatience:
		return heard
	}
	return now.Add(-pingPatience)
}

// decoder reads a watch's body and tells the feed when it breaks.
type decoder struct {
	feed  *feed
	ctx   context.Context
	json  *json.Decoder
	close func()
}

func (d *decoder) Close() { d.close() }

func (d *decoder) Decode() (apiwatch.EventType, runtime.Object, error) {
	var event metav1.WatchEvent
	o := d.feed.newObject()
	err := d.json.Decode(&event)
	switch {
	case errors.Is(err, io.EOF), d.ctx.Err() != nil:
		return "", nil, io.EOF // time to renew
	case err != nil:
	case apiwatch.EventType(event.Type) == apiwatch.Error:
		status := &apierrors.StatusError{}
		if err = json.Unmarshal(event.Object.Raw, &status.ErrStatus); err == nil {
			err = status
		}
	default:
		err = json.Unmarshal(event.Object.Raw, o)
	}
	if err != nil {
		d.feed.fail(err)
		return "", nil, io.EOF
	}
	d.feed.hear()
	o.SetManagedFields(nil)
	return apiwatch.EventType(event.Type), o, nil
}
