package diagnose_test

import (
	"strings"
	"testing"

	"podtimeline/watch/diagnose"
	. "podtimeline/watch/timeline/timelinetest"
)

func TestAFatalLineThatScrolledOutStillCounts(t *testing.T) {
	tl := Fold(Seen(1, Pod(Running(0, 0))))
	for i, text := range []string{"starting", "panic: nil map", "", "goroutine 1 [running]:", "main.main()", "\t/app/main.go:1"} {
		o := Log(2, 0, text)
		o.Log.Append, o.Log.Keep = i > 0, 3
		tl.Apply(o)
	}
	tl.Apply(Seen(3, Pod(Ended(0, 0, 2, 2))))
	if f := worstOf(tl); f.Death.FatalLine != "panic: nil map" {
		t.Errorf("got %q", f.Death.FatalLine)
	}
}

func TestALogThatLostItsEndSaysNothingOfTheDeath(t *testing.T) {
	lost := Log(3001, 0)
	lost.Log.Lost = "the kubelet had removed it"
	followed := Log(6, 0, "ERROR cache lookup failed")
	followed.Log.Lines[0].At = At(6)
	f := worstOf(Fold(Seen(1, Pod(Running(0, 0))), followed, Seen(3000, Pod(Ended(0, 0, 3000, 1))), lost))
	if f.Code == "" || f.Death.FatalLine != "" || !strings.Contains(f.Next.Advice, "may be lost") {
		t.Errorf("got %q and %q", f.Death.FatalLine, f.Next)
	}
}

func TestALogThatMayHaveBeenRotatedAwayIsNotSaidToExplainNothing(t *testing.T) {
	finds(t, "failed", "may be lost", seenWith(21, Ended(0, 0, 20, 1)), Log(21, 0))
	finds(t, "failed", "No line of its log says why", seenWith(3, Ended(0, 0, 2, 1)), Log(3, 0))
}

func TestAReadyRunThatOutlastsItsFailuresHasRecovered(t *testing.T) {
	recovery := func(ran int) (diagnose.Recovery, bool) {
		tl := Fold(seenWith(200, After(Ended(3, 200-ran, 200, 1), Running(4, 200))), Log(200, 3, "FATAL no database"), until(258))
		return diagnose.RecoveryOf(tl.Pods[0], tl.Pods[0].Containers[0], tl.Now)
	}
	want := diagnose.Recovery{At: At(200), Failures: 4, Cause: "exited 1 after 1s", FatalLine: "FATAL no database"}
	if got, _ := recovery(1); got != want {
		t.Errorf("got %+v", got)
	}
	if got, recovered := recovery(100); recovered {
		t.Errorf("58 s after runs of 100 s: %+v", got)
	}
}
