package cli

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"podtimeline/test/apiserver"
	"podtimeline/watch/timeline/timelinetest"
)

// kubeconfigFor serves a server over TLS, since client-go sends credentials no other way.
func kubeconfigFor(t *testing.T, server *apiserver.Server, user string) string {
	t.Helper()
	front := httptest.NewTLSServer(server)
	t.Cleanup(func() {
		front.CloseClientConnections()
		front.Close()
	})
	path := filepath.Join(t.TempDir(), "kubeconfig")
	must(0, os.WriteFile(path, fmt.Appendf(nil, `
current-context: test
contexts: [{name: test, context: {cluster: test, user: test}}]
clusters: [{name: test, cluster: {server: %q, insecure-skip-tls-verify: true}}]
users: [{name: test, user: %s}]
`, front.URL, user), 0o600))
	return path
}

// attachBriefly returns the headers of the request for pods.
func attachBriefly(t *testing.T, user string, flags ...string) http.Header {
	t.Helper()
	server := apiserver.New(t, timelinetest.Pod(timelinetest.Running(0, 0)))
	args := append([]string{"attach", "p", "--until", "restarts=0", "--no-logs", "--kubeconfig", kubeconfigFor(t, server, user)}, flags...)
	if code, said, _ := feed("", args...); code != exitDone {
		t.Fatalf("exit %d: %s", code, said)
	}
	return server.Requests(apiserver.To(apiserver.List, "pods"))[0].Header
}

func TestAnOIDCAuthProviderSignsIn(t *testing.T) {
	token := "e30." + base64.RawURLEncoding.EncodeToString([]byte(`{"exp": 99999999999}`)) + ".c2ln"
	user := "{auth-provider: {name: oidc, config: {idp-issuer-url: 'https://issuer.invalid', client-id: c, id-token: " + token + "}}}"
	if got := attachBriefly(t, user).Get("Authorization"); got != "Bearer "+token {
		t.Errorf("got %q", got)
	}
}

func TestUserExtrasAreImpersonated(t *testing.T) {
	flags := strings.Fields("--as ann --as-user-extra scope=a=b,c --as-user-extra scope=d --cache-dir unused")
	header := attachBriefly(t, "{token: t}", flags...)
	if got := header.Values("Impersonate-Extra-Scope"); !slices.Equal(got, []string{"a=b,c", "d"}) || header.Get("Impersonate-User") != "ann" {
		t.Errorf("got %v", header)
	}
}

// These are the flags of cli-runtime's ConfigFlags, which kubectl uses.
func TestEveryConnectionFlagOfKubectlIsAccepted(t *testing.T) {
	flags := (&app{}).root().PersistentFlags()
	for name := range strings.FieldsSeq(`as as-group as-uid as-user-extra cache-dir certificate-authority client-certificate client-key
		cluster context disable-compression insecure-skip-tls-verify kubeconfig namespace password request-timeout server
		tls-server-name token user username`) {
		if flags.Lookup(name) == nil {
			t.Errorf("no --%s", name)
		}
	}
}
