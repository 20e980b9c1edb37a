package timelinetest

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"

	"podtimeline/watch/timeline"
)

// rolled returns a Deployment's and a ReplicaSet's status, with some pods updated and ready.
func rolled(at int, d *appsv1.Deployment, set *appsv1.ReplicaSet, updated int32) []timeline.Observation {
	all := *d.Spec.Replicas
	d.Status = appsv1.DeploymentStatus{
		ObservedGeneration: d.Generation, Replicas: all, UpdatedReplicas: updated, ReadyReplicas: all, AvailableReplicas: all,
	}
	set.Spec.Replicas, set.Status.ReadyReplicas = &updated, updated
	return []timeline.Observation{SeenObject(at, set), SeenObject(at, d)}
}

// Rollouts returns a watch of some Deployments, each of which goes through some revisions a pod at a time.
func Rollouts(workloads, revisions, pods int) []timeline.Observation {
	seen := []timeline.Observation{{At: At(0), Type: timeline.Began, Source: &timeline.Source{Target: "app=web", Workload: true}}}
	at := 0
	for i := range workloads {
		d := Deployment(fmt.Sprint("web", i), int32(pods), Template("VERSION", "0"))
		var old *appsv1.ReplicaSet
		for revision := 1; revision <= revisions; revision++ {
			d.Generation, d.Spec.Template = int64(revision), Template("VERSION", fmt.Sprint(revision))
			set := ReplicaSet(d, revision, at)
			seen = append(seen, rolled(at, d, set, 0)...)
			for n := range pods {
				at++
				seen = append(seen, Seen(at, PodOf(set, fmt.Sprint(n), Running(0, at))))
				if old != nil {
					gone := PodOf(old, fmt.Sprint(n), Running(0, 0))
					gone.DeletionTimestamp, old.Spec.Replicas = new(Stamp(at)), new(int32(pods-n-1))
					seen = append(seen, timeline.Observation{At: At(at), Type: timeline.Deleted, Pod: gone}, SeenObject(at, old))
				}
				seen = append(seen, rolled(at, d, set, int32(n+1))...)
			}
			old = set
		}
	}
	return seen
}
