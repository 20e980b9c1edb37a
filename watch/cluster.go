// Package watch turns a cluster into a stream of observations: shared informers
// on pods and their events, each run's log, and the health of the connection.
// It never writes to the cluster.
package watch

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
)

// Cluster is a connection to an API server.
type Cluster struct {
	Context, Namespace, Server string
	// NamespaceChosen reports whether a flag, not the kubeconfig, gave Namespace.
	NamespaceChosen bool
	// Core is the client for the core API group.
	Core rest.Interface

	link   *link
	plugin *plugin
}

// silenceKlog keeps client-go from writing over the screen.
var silenceKlog = sync.OnceFunc(func() { klog.SetLogger(logr.Discard()) })

// Connect loads a kubeconfig by kubectl's rules. It makes no request.
func Connect(path string, overrides *clientcmd.ConfigOverrides) (*Cluster, error) {
	silenceKlog()
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(loadingRules(path), overrides)
	config, err := loader.ClientConfig()
	if err != nil {
		return nil, kubeconfigError(err)
	}
	c := &Cluster{Server: config.Host, link: newLink(config.Timeout)}
	if c.Namespace, c.NamespaceChosen, err = loader.Namespace(); err != nil {
		return nil, kubeconfigError(err)
	}
	if raw, err := loader.RawConfig(); err == nil {
		c.Context = cmp.Or(overrides.CurrentContext, raw.CurrentContext)
	}
	c.Context = cmp.Or(c.Context, config.Host)

	scheme := runtime.NewScheme()
	utilruntime.Must(corev1.AddToScheme(scheme))
	config.APIPath, config.GroupVersion = "/api", &corev1.SchemeGroupVersion
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	config.UserAgent, config.WarningHandler = "podtimeline", rest.NoWarnings{}
	config.QPS, config.Burst = 50, 100
	config.Timeout = 0 // it would cut watches; the link applies it to the wait for an answer
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return roundTripper{c.link, next} })
	if err := pingOften(); err != nil {
		return nil, err
	}
	c.plugin, err = capturePlugin(config.ExecProvider, func() (err error) {
		c.Core, err = rest.RESTClientFor(config)
		return err
	})
	if err != nil {
		return nil, kubeconfigError(err)
	}
	return c, nil
}

func loadingRules(path string) *clientcmd.ClientConfigLoadingRules {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = path, nil // migrating would write to the user's files
	return rules
}

// Contexts returns the names of the kubeconfig's contexts, or none if it cannot be read.
func Contexts(path string) []string {
	config, err := loadingRules(path).Load()
	if err != nil {
		return nil
	}
	return slices.Sorted(maps.Keys(config.Contexts))
}

// Now returns the time on the cluster's clock.
func (c *Cluster) Now() time.Time { return c.link.now() }

// pingOften makes a silent HTTP/2 connection fail in pingPatience rather than
// 45 s. These variables are the only way that client-go offers to set it.
func pingOften() (err error) {
	for _, name := range []string{"HTTP2_READ_IDLE_TIMEOUT_SECONDS", "HTTP2_PING_TIMEOUT_SECONDS"} {
		if os.Getenv(name) == "" {
			err = errors.Join(err, os.Setenv(name, fmt.Sprint(pingPatience.Seconds()/2)))
		}
	}
	return err
}
