package watch

import (
	"io"
	"os"
	"sync/atomic"

	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// plugin stands between an exec credential plugin and the terminal. client-go
// runs the plugin again whenever its token expires, with the standard error it
// found when the client was built.
type plugin struct {
	config   *clientcmdapi.ExecConfig
	terminal io.Writer
	muted    atomic.Bool
}

// capturePlugin calls build with standard error pointing at a pipe.
func capturePlugin(config *clientcmdapi.ExecConfig, build func() error) (*plugin, error) {
	if config == nil {
		return &plugin{}, build()
	}
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	terminal := os.Stderr
	p := &plugin{config: config, terminal: terminal}
	go func() { _, _ = io.Copy(p, r) }() // ends with the process
	os.Stderr = w
	defer func() { os.Stderr = terminal }()
	return p, build()
}

func (p *plugin) Write(text []byte) (int, error) {
	if p.muted.Load() {
		return len(text), nil
	}
	return p.terminal.Write(text)
}

func (p *plugin) mute(muted bool) {
	if p.muted.Store(muted); p.config != nil {
		p.config.StdinUnavailableMessage = "podtimeline's screen is using it; quit and start again to sign in"
		p.config.StdinUnavailable = muted
	}
}

// Quiet keeps a credential plugin off the terminal until restore is called.
func (c *Cluster) Quiet() (restore func()) {
	c.plugin.mute(true)
	return func() { c.plugin.mute(false) }
}

// MustPrompt reports whether the credential plugin refuses to run without the terminal.
func (c *Cluster) MustPrompt() bool {
	return c.plugin.config != nil && c.plugin.config.InteractiveMode == clientcmdapi.AlwaysExecInteractiveMode
}
