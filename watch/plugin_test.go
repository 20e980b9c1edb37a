//go:build unix

package watch

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"podtimeline/test/apiserver"
)

// withPlugin connects through a credential plugin that runs a script in dir. Its token
// has always expired, so it runs for every request.
func withPlugin(t *testing.T, server http.Handler, dir, script string) *Cluster {
	t.Helper()
	const version = "client.authentication.k8s.io/v1"
	const credential = `{"apiVersion":"` + version + `","kind":"ExecCredential",` +
		`"status":{"token":"t","expirationTimestamp":"2020-01-01T00:00:00Z"}}`
	front := httptest.NewServer(server)
	t.Cleanup(front.Close)
	c := &Cluster{Context: "test"}
	err := c.open(&rest.Config{Host: front.URL, ExecProvider: &clientcmdapi.ExecConfig{
		Command: "sh", Args: []string{"-c", `cd "$0"; echo >>runs; ` + script + "; echo '" + credential + "'", dir},
		APIVersion: version, InteractiveMode: clientcmdapi.IfAvailableExecInteractiveMode,
	}})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// The race detector is what fails this, if the plugin's settings are written while it runs.
func TestThePluginCanBeQuietedWhileItRuns(t *testing.T) {
	c := withPlugin(t, apiserver.New(t), t.TempDir(), "true")
	var requests sync.WaitGroup
	for range 10 {
		requests.Go(func() {
			if _, err := c.Pods(t.Context(), allPods); err != nil {
				t.Error(err)
			}
		})
		requests.Go(func() {
			restore := c.Quiet()
			time.Sleep(5 * time.Millisecond)
			restore()
		})
	}
	requests.Wait()
}

func TestSigningInRunsThePluginAndAsksTheServerNothing(t *testing.T) {
	server, dir := apiserver.New(t), t.TempDir()
	err := withPlugin(t, server, dir, "true").SignIn(t.Context())
	if runs, _ := os.ReadFile(filepath.Join(dir, "runs")); err != nil || len(runs) != 1 || len(server.Requests(nil)) > 0 {
		t.Errorf("got %v after %d runs and %d requests", err, len(runs), len(server.Requests(nil)))
	}
	if err := withPlugin(t, server, dir, "exit 1").SignIn(t.Context()); err == nil || !strings.Contains(err.Error(), "Sign in again") {
		t.Errorf("a plugin that fails: got %v", err)
	}
}

func TestAQuietPluginsPromptIsKeptAndHoldsNobodyUp(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	c := withPlugin(t, apiserver.New(t), dir, `printf 'Open the page\nand enter ABCD\n' >&2; while [ -d "$0" ]; do sleep 0.1; done`)
	defer c.Quiet()()
	ctx, giveUp := context.WithTimeout(t.Context(), time.Minute)
	go func() {
		for c.Prompt() == "" && ctx.Err() == nil {
			time.Sleep(50 * time.Millisecond)
		}
		giveUp()
	}()
	if _, err := c.Pods(ctx, allPods); err == nil || c.Prompt() != "Open the page and enter ABCD" {
		t.Errorf("got %v, and the prompt %q", err, c.Prompt())
	}
}
