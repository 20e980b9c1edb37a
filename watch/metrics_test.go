package watch

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"podtimeline/test/apiserver"
	. "podtimeline/watch/timeline/timelinetest"
)

var toMetrics = apiserver.To(apiserver.List, "metrics")

func TestMetricsAreSampledNoFasterThanTheyChange(t *testing.T) {
	inWorld(t, func(w *world) {
		w.SetFault(apiserver.Fault(func(rw http.ResponseWriter, r apiserver.Request) http.ResponseWriter {
			const item = `{"items": [{"metadata": {"namespace": "default", "name": "p"}, "timestamp": %q, "window": "30s",
			  "containers": [{"name": "c", "usage": {"memory": "2048Ki", "cpu": "1500000n"}}]}]}`
			_, _ = fmt.Fprintf(rw, item, r.At.Truncate(time.Minute).Format(time.RFC3339))
			return nil
		}).Only(toMetrics))
		w.watch(onePod, 0)
		w.pass(5 * time.Minute)
		samples := &w.Pods[0].Containers[0].Samples
		if asked := len(w.Requests(toMetrics)); asked != 11 || samples.Len() != 6 || w.runs().Last().PeakMemory != 2<<20 {
			w.Errorf("%d requests gave %d samples, the last %+v", asked, samples.Len(), samples.Last())
		}
	}, Pod(Running(0, 0)))
}

func TestWithoutMetricsThereIsOneQuietNote(t *testing.T) {
	for _, code := range []int{http.StatusNotFound, http.StatusForbidden, http.StatusInternalServerError} {
		inWorld(t, func(w *world) {
			w.SetFault(apiserver.Refuse(code, "").Only(toMetrics))
			w.watch(onePod, 0)
			w.pass(10 * time.Minute)
			if len(w.Notes) != 1 || len(w.Warnings()) > 0 || len(w.Gaps) > 0 || len(w.Requests(toMetrics)) > 11 {
				w.Errorf("%d: got notes %q after %d requests", code, w.Notes, len(w.Requests(toMetrics)))
			}
		}, Pod(Running(0, 0)))
	}
}
