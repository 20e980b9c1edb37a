package timeline_test

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtimeline/watch/timeline"
	. "podtimeline/watch/timeline/timelinetest"
)

func limited(to string) corev1.ResourceRequirements {
	return corev1.ResourceRequirements{Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse(to)}}
}

// sized returns a pod in its nth generation: the first has app:1 and 32Mi, and later ones app:2 and 1Gi.
func sized(generation int64, s status) *corev1.Pod {
	pod := Pod(s)
	pod.Generation, pod.Spec.Containers[0].Resources = generation, limited("32Mi")
	if generation > 1 {
		pod.Spec.Containers[0].Image, pod.Spec.Containers[0].Resources = "app:2", limited("1Gi")
	}
	return pod
}

func killedForMemory(run, started, finished int) status {
	s := Ended(run, started, finished, 137)
	s.State.Terminated.Reason = "OOMKilled"
	return s
}

func TestARunKeepsTheSpecThatItRanUnder(t *testing.T) {
	killed := killedForMemory(0, 0, 5)
	granted := func(s status, limit string) status {
		s.Image, s.Resources = "app:0", new(limited(limit))
		return s
	}
	enforcing := func(limit string) status { return granted(Running(0, 0), limit) }
	killedAgain := After(killed, killedForMemory(1, 10, 11))
	first := Seen(0, sized(1, Running(0, 0)))
	for name, c := range map[string]struct {
		seen         stream
		run          int
		image, limit string
	}{
		"edited after its death": {
			stream{first, Seen(5, sized(1, killed)), Seen(9, sized(2, BackingOff(killed, "10s")))}, 0, "app:1", "32Mi",
		},
		"the run after the edit": {
			stream{first, Seen(9, sized(2, killed)), Seen(10, sized(2, After(killed, Running(1, 10))))}, 1, "app:2", "1Gi",
		},
		"granted after its death": {
			stream{first, Seen(5, sized(1, killed)), Seen(9, sized(2, granted(killed, "1Gi")))}, 0, "app:1", "32Mi",
		},
		"never seen running, with the resize deferred": {
			stream{first, Seen(7, sized(2, killed)), Seen(11, sized(2, granted(killedAgain, "32Mi")))}, 1, "app:2", "32Mi",
		},
		"running since before an edit": {stream{Seen(9, sized(2, enforcing("32Mi")))}, 0, "app:0", "32Mi"},
		"a resize not yet enforced":    {stream{first, Seen(3, sized(2, enforcing("32Mi"))), Seen(5, sized(2, killed))}, 0, "app:1", "32Mi"},
		"resized while it ran":         {stream{first, Seen(3, sized(2, enforcing("1Gi"))), Seen(5, sized(2, killed))}, 0, "app:1", "1Gi"},
		"attached late, never edited":  {stream{Seen(9, sized(1, killed))}, 0, "app:1", "32Mi"},
		"attached after an edit":       {stream{Seen(9, sized(2, killed))}, 0, "", ""},
	} {
		spec := Fold(c.seen...).Pods[0].Containers[0].Runs.At(c.run).Spec
		want := timeline.MemoryLimit{Known: c.limit != "", Quantity: c.limit}
		if spec.MemoryLimit() != want || spec != nil && spec.Image != c.image {
			t.Errorf("%s: got %+v, want %s with %q", name, spec, c.image, c.limit)
		}
	}
}

func TestAKillNamesTheLimitThatItMet(t *testing.T) {
	killed := killedForMemory(0, 0, 5)
	tl := Fold(Seen(5, sized(1, killed)), Seen(9, sized(2, BackingOff(killed, "10s"))))
	f := firstFinding(tl, tl.Pods[0])
	if !strings.Contains(f.Next.Advice, "now limit 1Gi") || !strings.Contains(f.Summary, "32Mi") {
		t.Errorf("got %+v", f)
	}
}

func TestTheStartUpNamesTheImageThatWasPulled(t *testing.T) {
	pulling, pulled := Event(1, 1, "Pulling", `Pulling image "app:1"`), Event(3, 1, "Pulled", `Successfully pulled image "app:1"`)
	tl := Fold(Seen(0, sized(1, status{})), pulling, pulled, Seen(4, sized(1, Running(0, 4))), Seen(9, sized(2, Running(0, 4))))
	stages := tl.Pods[0].Startup(tl.Now)
	if !slices.ContainsFunc(stages, func(s timeline.Stage) bool { return s.Name == "pull app:1" }) {
		t.Errorf("got %v", stages)
	}
}
