package diagnose_test

import (
	"strings"
	"testing"

	. "podtimeline/watch/timeline/timelinetest"
)

func TestImagePull(t *testing.T) {
	finds(t, "image-pull", "weights:7 for its volume data", file(t, "evidence/image-volume.json")...)
	finds(t, "image-pull", "the node's platform", file(t, "evidence/pull-crio-platform.json")...)
	finds(t, "image-pull", "Free disk space", file(t, "evidence/pull-disk-full.json")...)
	finds(t, "image-pull", "its pull secret ghcr-login", file(t, "evidence/pull-secret-absent.json")...)
	finds(t, "image-pull", "1.4.9: not found. Check the image's name", file(t, "evidence/pull-several-credentials.json")...)
	finds(t, "image-pull", "Sign the image", file(t, "reports/signature.jsonl")...)
	// After a kubelet restart the status reads ContainerCreating.
	finds(t, "image-pull", "cannot pull app:1: not found", seenWith(1, creating), Event(2, 5, "Failed",
		`Failed to pull image "app:1": not found`))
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
	} {
		reason, text, _ := strings.Cut(message, " ")
		if f := worstOf(Fold(Seen(1, Pod(Waiting(status{}, reason, text))))); f.Code == "" || f.Detail != want {
			t.Errorf("%s: got %s %q", message, f.Code, f.Detail)
		}
	}
}

func TestAPullIsRetriedOnceASecondAttemptHasFailed(t *testing.T) {
	for _, c := range []struct {
		message  string
		failures int
		want     bool
	}{{"503 Service Unavailable", 1, false}, {"503 Service Unavailable", 2, true}, {"429 Too Many Requests", 5, false}} {
		failing := seenWith(2, Waiting(status{}, "ImagePullBackOff", ""))
		failure := repeated(1, c.failures, c.failures, "Failed", `Failed to pull image "app:1": `+c.message)
		if f := worstOf(Fold(seenWith(0, creating), failure, failing, until(300))); f.Retried != c.want {
			t.Errorf("%+v: got %v", c, f.Retried)
		}
	}
}

func TestAFirstPullIsNoRetryHoweverLateTheWatchBegan(t *testing.T) {
	failed, backOff := seenWith(10, Waiting(status{}, "ErrImagePull", "503")), seenWith(5, Waiting(status{}, "ImagePullBackOff", ""))
	if worstOf(Fold(seenWith(5, creating), failed)).Retried || !worstOf(Fold(backOff, failed)).Retried {
		t.Error("only a failure after a back-off is a retry")
	}
}
