package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"podtimeline/scenarios"
	"podtimeline/ui/session"
)

// kubeletMark parts a scenario's name from the version of the kubelet that it was recorded on: "crash@1.34".
const kubeletMark = "@"

func (a *app) demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo [SCENARIO[@KUBELET]...]",
		Short: "Play scenarios' recordings from a real cluster; needs nothing",
		Example: a.examples(
			"demo",
			"demo init-retry --speed 2",
			"demo init-requests init-requests-fit",
			"demo crash@1.34 crash@1.36",
			"demo oom -o svg > oom.svg",
		),
		ValidArgsFunction: completeRecordings,
		RunE:              func(cmd *cobra.Command, args []string) error { return a.demo(cmd.Context(), args...) },
	}
	a.addPlaybackFlags(cmd)
	return cmd
}

func (a *app) demo(ctx context.Context, names ...string) error {
	if len(names) == 0 {
		names = []string{"crash"}
	}
	var recordings []session.Files
	for _, name := range names {
		files, err := recordingOf(name)
		if err != nil {
			return err
		}
		recordings = append(recordings, files)
	}
	if len(names) > 1 {
		return a.align(ctx, names, recordings)
	}
	if a.output == textFormat {
		a.say("This is a recording of scenario %s from a real cluster.", names[0])
	}
	return a.replay(ctx, names[0], recordings[0], false)
}

// recordingOf finds "crash" or "crash@1.34".
func recordingOf(name string) (session.Files, error) {
	name, kubelet, hasMark := strings.Cut(name, kubeletMark)
	s, err := scenarios.Find(name)
	if err != nil {
		return nil, err
	}
	if hasMark && kubelet == "" {
		return nil, usagef("a kubelet's version must follow the %s, as in %s%[1]s%[3]s", kubeletMark, name, s.Kubelets()[0])
	}
	in, err := s.RecordingOn(minorVersion(kubelet))
	if err != nil {
		return nil, err
	}
	return session.FilesIn(in), nil
}

// minorVersion turns "v1.34.3" into "1.34".
func minorVersion(version string) string {
	parts := strings.Split(strings.TrimPrefix(version, "v"), ".")
	return strings.Join(parts[:min(len(parts), 2)], ".")
}

// completeRecordings offers a scenario's kubelets once its whole name has been typed.
func completeRecordings(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	names, _ := completeScenarios(cmd, args, prefix)
	name, _, wantsKubelet := strings.Cut(prefix, kubeletMark)
	s, err := scenarios.Find(name)
	if err != nil {
		return offer(names, prefix)
	}
	if kubelets := s.Kubelets(); wantsKubelet || len(kubelets) > 1 {
		for _, kubelet := range kubelets {
			names = append(names, cobra.CompletionWithDesc(name+kubeletMark+kubelet, "As recorded on kubelet "+kubelet))
		}
	}
	return offer(names, prefix)
}
