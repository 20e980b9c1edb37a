//go:build unix

package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"sigs.k8s.io/yaml"
)

// k9sCommand returns the manual's plugin as k9s would start it on a pod.
func k9sCommand(t *testing.T, kubeconfig string) *exec.Cmd {
	var file struct {
		Plugins map[string]struct {
			Command string
			Args    []string
		}
	}
	entry := regexp.MustCompile("(?s)```yaml\n(plugins:.*?)```").FindSubmatch(must(os.ReadFile("../../docs/commands.md")))
	must(0, yaml.Unmarshal(entry[1], &file))
	plugin := file.Plugins["podtimeline"]
	values := map[string]string{"KUBECONFIG": kubeconfig, "CONTEXT": "chosen", "NAMESPACE": "shop", "RESOURCE_NAME": "pods", "NAME": "web"}
	for i, arg := range plugin.Args {
		plugin.Args[i] = os.Expand(arg, func(name string) string { return values[name] })
	}
	return exec.CommandContext(t.Context(), plugin.Command, plugin.Args...)
}

// kubeconfigAt writes a kubeconfig with one context. The channel holds a value once its server has been asked anything.
func kubeconfigAt(t *testing.T, path, context string) (asked <-chan struct{}) {
	requests := make(chan struct{}, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		select {
		case requests <- struct{}{}:
		default:
		}
		w.WriteHeader(http.StatusUnauthorized)
	}))
	t.Cleanup(server.Close)
	const form = `current-context: %[1]s
contexts: [{name: %[1]s, context: {cluster: %[1]s}}]
clusters: [{name: %[1]s, cluster: {server: %[2]q}}]`
	must(0, os.MkdirAll(filepath.Dir(path), 0o700))
	must(0, os.WriteFile(path, fmt.Appendf(nil, form, context, server.URL), 0o600))
	return requests
}

func TestTheK9sPluginOpensTheClusterThatK9sShows(t *testing.T) {
	for name, c := range map[string]struct{ chosen, given, inherited string }{
		"a flag over the environment": {chosen: "chosen", given: "chosen", inherited: "other"},
		"a list":                      {chosen: "chosen", given: "other:chosen", inherited: "other:chosen"},
		"the default":                 {chosen: ".kube/config"},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			chosen := kubeconfigAt(t, filepath.Join(home, c.chosen), "chosen")
			other := kubeconfigAt(t, filepath.Join(home, "other"), "other")
			cmd := k9sCommand(t, c.given)
			cmd.Dir, cmd.Env = home, append(os.Environ(), "HOME="+home, "KUBECONFIG="+c.inherited)
			said, _ := cmd.CombinedOutput() // both servers refuse it
			if len(chosen) == 0 || len(other) > 0 {
				t.Errorf("asked the chosen server: %t, the other: %t\n%s", len(chosen) > 0, len(other) > 0, said)
			}
		})
	}
}
