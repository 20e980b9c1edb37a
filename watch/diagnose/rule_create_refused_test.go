package diagnose_test

import (
	"testing"

	appsv1 "k8s.io/api/apps/v1"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestCreateRefused(t *testing.T) {
	finds(t, "create-refused", "Set the requests and limits", file(t, "evidence/quota-must-specify.json")...)
	finds(t, "create-refused", "mend the webhook", file(t, "evidence/webhook-down.json")...)
	finds(t, "create-refused", "deployment/cart cannot create its new ReplicaSet: exceeded quota", file(t,
		"evidence/replicaset-refused.json")...)

	set := &appsv1.StatefulSet{ObjectMeta: Meta("db", 0, nil), Spec: appsv1.StatefulSetSpec{Template: Template("A", "1")}}
	refusal := about(set, Event(1, 1, "FailedCreate", `pods "db-0" is forbidden: error looking up service account default/db`))
	findsNothing(t, manyPods, SeenObject(0, set), refusal, until(2))
	finds(t, "create-refused", "Create the ServiceAccount", manyPods, SeenObject(0, set), refusal, until(5))
	findsNothing(t, manyPods, SeenObject(0, set), refusal, about(set, Event(6, 1, "SuccessfulCreate", "create Pod db-0")))
}
