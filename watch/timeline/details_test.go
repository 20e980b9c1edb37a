package timeline_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

func worstOf(tl *timeline.Timeline) timeline.Finding {
	return append(tl.Pods[0].Findings(tl.Now), timeline.Finding{})[0]
}

func TestReportsShowWhatTheyMust(t *testing.T) {
	for file, want := range map[string]struct{ code, says string }{
		"job-mesh-sidecar.json":      {"work-done", "istio-proxy"},
		"static-etcd.json":           {"sandbox-failure", "created again"},
		"dra-no-driver.json":         {"stalled", "gpu.example.com"},
		"resize-stuck.yaml":          {"resizing", "512Mi was asked, and it has 256Mi"},
		"memory-millibytes.json":     {"memory-unit", "2500Mi"},
		"oom-child-probe-kill.jsonl": {"probe-kill", "liveness"},
		"restart-all.jsonl":          {"failed", "restart rule"},
		"signature.jsonl":            {"image-pull", "Sign the image"},
		"windows-exit.jsonl":         {"failed", "0xC0000005 (access violation)"},
	} {
		f := worstOf(Fold(read(t, testdata+"reports/"+file)...))
		if string(f.Code) != want.code || !strings.Contains(f.Summary+f.Next, want.says) {
			t.Errorf("%s: got %s: %s %s", file, f.Code, f.Summary, f.Next)
		}
	}
}

func TestRestartingAllContainersLosesNoRun(t *testing.T) {
	var tl timeline.Timeline
	for _, o := range read(t, testdata+"reports/restart-all.jsonl") {
		p := tl.Apply(o)
		for i := 0; p != nil && i < len(p.Containers); i++ {
			if c := p.Containers[i]; c.UnseenRuns() > 0 || c.Runs.Len() > 2 || len(p.Findings(tl.Now)) > 1 {
				t.Errorf("at %v: %s has %d runs and %d unseen, with %+v", tl.Now, c.Name, c.Runs.Len(), c.UnseenRuns(), p.Findings(tl.Now))
			}
		}
	}
}

// The messages are the scheduler's own, and its filters run in a fixed order.
func TestTheSchedulersLastObstacleIsTheDetail(t *testing.T) {
	const controlPlane = "1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane: }, "
	for reasons, want := range map[string]string{
		controlPlane + "2 Insufficient cpu":                                                  "cpu",
		"1 Insufficient cpu, 3 Insufficient memory":                                          "memory",
		"2 Insufficient nvidia.com/gpu, 3 node(s) didn't match Pod's node affinity/selector": "resource",
		controlPlane + "2 node(s) didn't match Pod's node affinity/selector":                 "node-affinity",
		controlPlane + "1 node(s) were unschedulable":                                        "cordoned",
		"1 node(s) were unschedulable, 3 node(s) had untolerated taint {gpu: true}":          "taint",
		"1 Insufficient cpu, 2 node(s) didn't match pod anti-affinity rules":                 "pod-affinity",
		"2 node(s) didn't match pod topology spread constraints":                             "topology",
		"1 node(s) didn't have free ports for the requested pod ports":                       "port",
		"1 Insufficient cpu, 2 node(s) had volume node affinity conflict":                    "volume",
		"pod has unbound immediate PersistentVolumeClaims":                                   "volume",
		"3 node(s) were refused by a plugin of our own":                                      "",
	} {
		pod := Pod(status{})
		pod.Spec.NodeName = ""
		message := "0/4 nodes are available: " + reasons + ". preemption: 0/4 nodes are available: 4 No preemption victims found."
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodScheduled, Status: "False", Message: message}}
		if f := worstOf(Fold(Seen(1, pod))); f.Code != "unschedulable" || f.Detail != want {
			t.Errorf("%s: got %s %q", reasons, f.Code, f.Detail)
		}
	}
}

func TestAWaitingContainersMessageGivesTheDetail(t *testing.T) {
	for message, want := range map[string]string{
		`ErrImagePull failed to resolve reference "app:1": app:1: not found`:                      "not-found",
		`ErrImagePull failed to authorize: failed to fetch anonymous token: 403 Forbidden`:        "denied",
		`ErrImagePull Head "https://r/v2/": dial tcp: lookup r: no such host`:                     "unreachable",
		`ErrImagePull Get "https://r/layer?X-Amz-Signature=ab12": dial tcp: i/o timeout`:          "unreachable",
		`ErrImagePull Source image rejected: A signature was required, but no signature exists`:   "signature",
		`ErrImagePull 429 Too Many Requests - Server message: toomanyrequests`:                    "rate-limited",
		`ErrImagePull no match for platform in manifest: not found`:                               "platform",
		`ErrImagePull pull access denied, repository does not exist or may require authorization`: "",
		`InvalidImageName couldn't parse image name`:                                              "invalid-name",
		`CreateContainerConfigError couldn't find key URL in ConfigMap default/settings`:          "key",
		`CreateContainerConfigError configmap "secret-settings" not found`:                        "configmap",
		`CreateContainerConfigError secret "configmap-key" not found`:                             "secret",
	} {
		reason, text, _ := strings.Cut(message, " ")
		if f := worstOf(Fold(Seen(1, Pod(Waiting(status{}, reason, text))))); f.Code == "" || f.Detail != want {
			t.Errorf("%s: got %s %q", message, f.Code, f.Detail)
		}
	}
}

func TestAProbesOutputAndSettingsGiveTheDetail(t *testing.T) {
	const refused = `Get "http://10.0.0.1:8080/": dial tcp 10.0.0.1:8080: connect: connection refused`
	for _, c := range []struct {
		output       string
		declared     int32
		killed       int
		detail, says string
	}{
		{refused, 8080, 11, "too-early", "12s after each start; it has no startupProbe. Nothing was listening on port 8080"},
		{refused, 9090, 11, "port", "port 8080 where the container declares 9090"},
		{refused, 9090, 500, "", "6s delay + 2 × 3s"},
		{refused, 8080, 500, "", "6s delay + 2 × 3s"},
		{`Get "https://10.0.0.1:8080/": http: server gave HTTP response to HTTPS client`, 8080, 11, "protocol", "protocol"},
		{`Get "http://10.0.0.1:8080/": context deadline exceeded (Client.Timeout exceeded)`, 8080, 500, "timeout", "no answer in 1s"},
		{"HTTP probe failed with statuscode: 500", 8080, 11, "failing", "500"},
	} {
		pod := Pod(Ended(0, 0, c.killed+1, 137))
		container := &pod.Spec.Containers[0]
		container.Ports = []corev1.ContainerPort{{ContainerPort: c.declared}}
		container.LivenessProbe = &corev1.Probe{InitialDelaySeconds: 6, PeriodSeconds: 3, FailureThreshold: 2}
		container.LivenessProbe.HTTPGet = &corev1.HTTPGetAction{Port: intstr.FromInt32(8080)}
		f := worstOf(Fold(
			Event(c.killed, 1, "Unhealthy", "Liveness probe failed: "+c.output),
			Event(c.killed, 1, "Killing", "Container c failed liveness probe, will be restarted"),
			Seen(c.killed+1, pod),
		))
		if f.Code != "probe-kill" || f.Detail != c.detail || !strings.Contains(f.Summary+f.Next, c.says) {
			t.Errorf("%+v: got %s %q: %s %s", c, f.Code, f.Detail, f.Summary, f.Next)
		}
	}
}

func TestTheProgramIsNotBlamedForWhatWasDoneToIt(t *testing.T) {
	changed := func(s status, change func(*corev1.Pod)) timeline.Observation {
		pod := Pod(s)
		change(pod)
		return Seen(100, pod)
	}
	creating := Pod(Waiting(status{}, "ContainerCreating", ""))
	for want, seen := range map[string]stream{
		"node-shutdown shut down": {changed(Ended(3, 0, 90, 0), func(p *corev1.Pod) {
			p.Status.Reason, p.Status.Message = "Terminated", "Pod was terminated in response to imminent node shutdown."
		})},
		"runtime-lost not at fault": {changed(Ended(3, 0, 90, 255), func(p *corev1.Pod) {
			p.Status.ContainerStatuses[0].State.Terminated.Reason = "Unknown"
		})},
		"start-error postStart": {Seen(100, Pod(Waiting(Ended(0, 0, 30, 137), "PostStartHookError", "Exec lifecycle hook failed")))},
		"mount-failure type check": {
			Seen(0, creating), Event(1, 1, "FailedMount", `MountVolume.SetUp failed for volume "v" : hostPath type check failed`),
			Event(120, 1, "FailedMount", "Unable to attach or mount volumes: timed out waiting for the condition"),
		},
		"deletion-stuck 1m after its grace period": {changed(Running(0, 0), func(p *corev1.Pod) {
			p.DeletionTimestamp, p.DeletionGracePeriodSeconds = new(Stamp(40)), new(int64(30))
		})},
		"oom limit 1.4Gi": {changed(Ended(0, 0, 90, 137), func(p *corev1.Pod) {
			p.Status.ContainerStatuses[0].State.Terminated.Reason = "OOMKilled"
			p.Spec.Containers[0].Resources.Limits = corev1.ResourceList{"memory": resource.MustParse("1503238553600m")}
		})},
	} {
		code, says, _ := strings.Cut(want, " ")
		tl := Fold(seen...)
		all := tl.Pods[0].Findings(tl.Now)
		if len(all) != 1 || string(all[0].Code) != code || !strings.Contains(all[0].Summary+all[0].Next, says) {
			t.Errorf("want %s, got %+v", want, all)
		}
	}
}

func TestACountThatWasResetMakesNoStartUpOfDays(t *testing.T) {
	const days = 3 * 24 * 3600
	pod := Pod(Running(0, days))
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: "True", LastTransitionTime: Stamp(days + 1)}}
	tl := Fold(Seen(days+60, pod))
	if took, known := tl.Pods[0].TimeToReady(); known || len(tl.Pods[0].Startup(tl.Now)) > 0 {
		t.Errorf("got %v", took)
	}
}

func TestAPodWatchedFromBirthIsKnownToHaveBeenReadyOrNot(t *testing.T) {
	eachHistory(t, func(t *testing.T, all stream) {
		var tl timeline.Timeline
		for _, o := range all {
			if p := tl.Apply(o); p != nil && p.WatchedFromBirth() {
				if _, known := p.TimeToReady(); !known && !p.NeverReady() {
					t.Fatalf("unknown at %v", tl.Now)
				}
			}
		}
	})
}

func TestAReadyRunThatOutlastsItsFailuresHasRecovered(t *testing.T) {
	for ran, want := range map[int]int{1: 4, 100: 0} {
		tl := Fold(Seen(200, Pod(After(Ended(3, 200-ran, 200, 1), Running(4, 200)))))
		tl.Advance(At(258))
		at, failures := tl.Pods[0].Containers[0].Recovery(tl.Now)
		f := worstOf(tl)
		if failures != want || (f.Code == "") != (want > 0) || want > 0 && !at.Equal(At(200)) || strings.Contains(f.Summary, "keeps crashing") {
			t.Errorf("after runs of %ds: %d failures, and %q", ran, failures, f.Summary)
		}
	}
}

func TestAFatalLineThatScrolledOutStillCounts(t *testing.T) {
	tl := Fold(Seen(1, Pod(Running(0, 0))))
	for i, text := range []string{"starting", "panic: nil map", "", "goroutine 1 [running]:", "main.main()", "\t/app/main.go:1"} {
		o := Log(2, 0, text)
		o.Log.Append, o.Log.Keep = i > 0, 3
		tl.Apply(o)
	}
	tl.Apply(Seen(3, Pod(Ended(0, 0, 2, 2))))
	if f := worstOf(tl); f.FatalLine != "panic: nil map" {
		t.Errorf("got %q", f.FatalLine)
	}
}

func TestWhatSamplesShow(t *testing.T) {
	for name, c := range map[string]struct {
		mebibytes  []int64
		killed     int
		code, says string
	}{
		"a leak":         {[]int64{10, 15, 20, 25, 30}, 0, "memory-growth", "ago, and at 20Mi a minute reaches its limit in about 1m42s"},
		"a warm-up":      {[]int64{10, 25, 35, 38, 39}, 0, "", ""},
		"a sawtooth":     {[]int64{10, 30, 15, 35, 20, 40}, 0, "", ""},
		"a far-off leak": {[]int64{10, 10, 11, 11, 12}, 0, "", ""},
		"a leak's end":   {[]int64{40, 50, 60}, 50, "oom", "grown steadily, by 40Mi a minute"},
		"a spike":        {[]int64{10, 10, 10}, 50, "oom", "5s earlier, was only 10Mi"},
		"a short life":   {nil, 3, "oom", "too short-lived"},
	} {
		limited := func(at int, s status) timeline.Observation {
			pod := Pod(s)
			pod.Spec.Containers[0].Resources.Limits = corev1.ResourceList{"memory": resource.MustParse("64Mi")}
			return Seen(at, pod)
		}
		tl := Fold(timeline.Observation{At: At(0), Usage: &timeline.Usage{}}, limited(0, Running(0, 0)))
		for i, memory := range c.mebibytes {
			at, containers := At(15*i+15), []timeline.ContainerUsage{{Name: "c", Memory: memory << 20}}
			tl.Apply(timeline.Observation{At: at, Usage: &timeline.Usage{Namespace: "default", Pod: "p", At: at, Containers: containers}})
		}
		if killed := Ended(0, 0, c.killed, 137); c.killed > 0 {
			killed.State.Terminated.Reason = "OOMKilled"
			tl.Apply(limited(c.killed, killed))
		}
		if f := worstOf(tl); string(f.Code) != c.code || !strings.Contains(f.Summary, c.says) {
			t.Errorf("%s: got %s", name, fmt.Sprint(f.Code, ": ", f.Summary))
		}
	}
}

func TestALogThatLostItsEndSaysNothingOfTheDeath(t *testing.T) {
	lost := Log(3001, 0)
	lost.Log.Lost = "the kubelet had removed it"
	followed := Log(6, 0, "ERROR cache lookup failed")
	followed.Log.Lines[0].At = At(6)
	f := worstOf(Fold(Seen(1, Pod(Running(0, 0))), followed, Seen(3000, Pod(Ended(0, 0, 3000, 1))), lost))
	if f.Code == "" || f.FatalLine != "" || strings.Contains(f.Next, "No line") {
		t.Errorf("got %q and %q", f.FatalLine, f.Next)
	}
}

func TestAnInitContainerThatRunsAgainInANewSandboxHasNotFailed(t *testing.T) {
	pod, again := Pod(Running(1, 606)), Ended(1, 603, 604, 0)
	again.Name = "init"
	pod.Spec.InitContainers, pod.Status.InitContainerStatuses = []corev1.Container{{Name: "init"}}, []status{again}
	tl := Fold(Event(600, 1, "SandboxChanged", "Pod sandbox changed, it will be killed and re-created."), Seen(610, pod))
	tl.Advance(At(9000))
	if f := worstOf(tl); f.Code != "" {
		t.Errorf("got %q", f.Summary)
	}
}

func TestOnlyAHelperOutlivesAPodsWork(t *testing.T) {
	for name, want := range map[string]bool{"istio-proxy": true, "fluent-bit": true, "hotel-import": false, "confluent-load": false} {
		pod, other := Pod(Ended(0, 0, 2, 0)), Running(0, 0)
		other.Name, pod.Spec.RestartPolicy = name, corev1.RestartPolicyNever
		pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: name})
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, other)
		if f := worstOf(Fold(Seen(100, pod))); (f.Code == "work-done") != want {
			t.Errorf("%s: got %q", name, f.Code)
		}
	}
}

func TestNodesAreHiddenOnlyWhereLabelsRuleOutTheRest(t *testing.T) {
	const some = "0/9 nodes are available: 1 node(s) were unschedulable, 3 node(s) had untolerated taint(s), " +
		"5 node(s) didn't match Pod's node affinity/selector"
	for message, want := range map[string]int{some: 4, some + ", 500 Insufficient cpu": 0, "": 0} {
		if got := timeline.HiddenNodes(message); got != want {
			t.Errorf("%q: got %d", message, got)
		}
	}
}
