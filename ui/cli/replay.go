package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"podtimeline/scenarios"
	"podtimeline/ui"
	"podtimeline/ui/session"
	"podtimeline/watch/timeline"
)

func (a *app) demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "demo [SCENARIO]",
		Short:             "Play a scenario's recording from a real cluster; needs nothing",
		Example:           a.examples("demo", "demo init-retry --speed 2", "demo oom -o svg > oom.svg"),
		Args:              usage(cobra.MaximumNArgs(1)),
		ValidArgsFunction: completeScenarios,
		RunE:              func(cmd *cobra.Command, args []string) error { return a.demo(cmd.Context(), append(args, "crash")[0]) },
	}
	a.addPlaybackFlags(cmd)
	return cmd
}

func (a *app) demo(ctx context.Context, name string) error {
	s, err := scenarios.Find(name)
	if err != nil {
		return err
	}
	in, err := s.Recording()
	if err != nil {
		return err
	}
	if a.output == textFormat {
		a.say("This is a recording of scenario %s from a real cluster.", name)
	}
	return a.replay(ctx, name, in)
}

func (a *app) replayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Play a recording or kubectl's saved output (- for standard input)",
		Example: a.examples("replay incident.jsonl", "replay pod.yaml -o svg > pod.svg") +
			"\n  kubectl get pods,events -o json | " + a.name + " replay -",
		Args: usage(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error { return a.replayFile(cmd.Context(), args[0]) },
	}
	a.addPlaybackFlags(cmd)
	return cmd
}

func (a *app) replayFile(ctx context.Context, path string) error {
	source, _ := os.Stat(path)
	if copied, _ := os.Stat(a.record); source != nil && copied != nil && os.SameFile(source, copied) {
		return usagef("--record names the file being replayed: choose another name")
	}
	in, err := a.open(ctx, path)
	if err != nil {
		return fmt.Errorf("cannot replay %s: %w", path, err)
	}
	defer func() { _ = in.Close() }()
	if path == "-" {
		path = "standard input"
	}
	return a.replay(ctx, path, in)
}

func (a *app) replay(ctx context.Context, name string, in io.Reader) error {
	r := session.NewReplay(a.stop)
	if a.output == tuiFormat {
		r = session.NewPlayback(a.stop)
	}
	r.SkipLogs = a.noLogs
	record, err := a.createRecording()
	if err != nil {
		return err
	}
	out := a.printer(r.Timeline, r.Guides)
	slow := time.AfterFunc(3*time.Second, func() {
		if a.output == tuiFormat {
			a.say("Reading %s to its end before playing it. Ctrl-C prints what has come so far.", name)
		}
	})
	err = r.Read(in, func(o timeline.Observation, p *timeline.Pod) error {
		return errors.Join(record.Write(o), out.change(o, p))
	})
	if slow.Stop(); err != nil {
		return errors.Join(fmt.Errorf("cannot replay %s: %w", name, err), record.Abandon())
	}
	if err := record.End(r.Timeline.Now); err != nil {
		return err
	}
	for _, warning := range r.Warnings {
		a.say("warning: %s", warning)
	}
	if a.output == tuiFormat && ctx.Err() != nil {
		out.format = textFormat
	} else if a.output == tuiFormat {
		err = ui.Play(ctx, a.terminal(), r, a.speed)
	}
	if err = errors.Join(err, out.finish()); err != nil {
		return err
	}
	return r.Verdict()
}
