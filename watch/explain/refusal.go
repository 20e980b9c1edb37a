package explain

import (
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"podtimeline/watch/evidence"
	"podtimeline/watch/timeline"
)

// refusal is the API server's answer to a controller that cannot create a pod.
type refusal struct {
	message string
	// since is its first time, and last its latest, if an event gives that.
	since, last time.Time
}

// refusal returns the one that stands now, if any.
func (w *Workload) refusal() (_ refusal, stands bool) {
	// A manifest's ServiceAccount is often created a moment after its workload.
	const routine = 3 * time.Second
	r := w.latestRefusal()
	if r.message == "" || w.story.Now.Sub(r.since) < routine && !w.story.Lacks(evidence.Timing) {
		return r, false
	}
	// A pod that goes makes room under a quota, which the controller finds when it next tries.
	mayHaveRoom := func(p *timeline.Pod) bool {
		return isLeaving(p) && (!p.Deleted() || !r.last.IsZero() && p.Gone.After(r.last.Add(time.Second)))
	}
	return r, r.detail() != "quota" || !slices.ContainsFunc(w.Pods, mayHaveRoom)
}

func (w *Workload) latestRefusal() refusal {
	switch o := w.Object.(type) {
	case *appsv1.Deployment:
		if current := w.current(); current != nil {
			return refusalOfSet(current.object)
		}
		c := deploymentCondition(o, appsv1.DeploymentReplicaFailure)
		if len(w.Revisions) == 0 && c.Status == corev1.ConditionTrue && c.Reason == "FailedCreate" {
			return refusal{message: c.Message, since: c.LastTransitionTime.Time}
		}
		return refusal{}
	case *appsv1.ReplicaSet:
		return refusalOfSet(w.Resource)
	}
	r := refusalInEvents(&w.History)
	if newest := w.Newest(); !w.lacksPods() || newest != nil && r.last.Before(newest.At) {
		return refusal{}
	}
	return r
}

// refusalOfSet goes by the condition, which unlike an event ends when the refusal does.
func refusalOfSet(r *timeline.Resource) refusal {
	set, isSet := r.Object.(*appsv1.ReplicaSet)
	if !isSet {
		return refusal{}
	}
	for _, c := range set.Status.Conditions {
		if c.Type == appsv1.ReplicaSetReplicaFailure && c.Status == corev1.ConditionTrue && c.Reason == "FailedCreate" {
			return refusal{c.Message, c.LastTransitionTime.Time, refusalInEvents(&r.History).last}
		}
	}
	return refusal{}
}

// refusalInEvents reads the FailedCreate events since the last pod that was created.
func refusalInEvents(h *timeline.History) (found refusal) {
	for _, e := range h.Events {
		switch {
		case e.Reason == "SuccessfulCreate" && e.Last.After(found.last):
			found = refusal{}
		case e.Reason == "FailedCreate" && (found.since.IsZero() || e.First.Before(found.since)):
			found = refusal{e.Message, e.First, e.Last}
		case e.Reason == "FailedCreate":
			found.message, found.last = e.Message, e.Last
		}
	}
	return found
}

func (w *Workload) lacksPods() bool {
	switch o := w.Object.(type) {
	case *appsv1.StatefulSet:
		return int(o.Status.Replicas) < w.Desired
	case *appsv1.DaemonSet:
		return int(o.Status.CurrentNumberScheduled) < w.Desired
	case *batchv1.Job:
		wanted := min(int(ptr.Deref(o.Spec.Parallelism, 1)), w.Desired-w.Ready)
		return w.Outcome == Progressing && !ptr.Deref(o.Spec.Suspend, false) && int(o.Status.Active) < wanted
	}
	return true // a CronJob whose latest attempt to make a Job was refused
}

// words cuts off the controller's own, which name a pod that does not exist.
func (r refusal) words() string {
	message := strings.TrimPrefix(r.message, "Error creating: ")
	if _, reason, ok := strings.Cut(message, " is forbidden: "); ok {
		message = reason
	}
	return strings.TrimRight(strings.Join(strings.Fields(message), " "), ".")
}

var refusalKinds = []struct {
	detail, next string
	signs        []string
}{
	{"admission", "Change the template to pass the policy that refuses it.", []string{
		"admission webhook", "failed calling webhook", "violates PodSecurity", "AdmissionPolicy", "usage per ", "security context constraint",
	}},
	{"quota", "Raise the quota, or ask for less: kubectl describe quota", []string{"exceeded quota", "failed quota"}},
	{"service-account", "Create the ServiceAccount, or fix serviceAccountName.", []string{"looking up service account"}},
}

func (r refusal) detail() string {
	detail, _ := r.kind()
	return detail
}

func (r refusal) kind() (detail, next string) {
	for _, kind := range refusalKinds {
		if slices.ContainsFunc(kind.signs, func(sign string) bool { return strings.Contains(r.message, sign) }) {
			return kind.detail, kind.next
		}
	}
	return "", "Fix what the server's message names."
}
