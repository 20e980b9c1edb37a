package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"

	"podtimeline/scenarios"
	"podtimeline/ui"
	"podtimeline/watch"
	"podtimeline/watch/quote"
	"podtimeline/watch/saved"
)

const (
	// removeWithin bounds the deletion on exit, so that quitting never waits on a dead server.
	removeWithin     = 2 * time.Second
	maxManifestBytes = 4 << 20
)

func (a *app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "run (SCENARIO... | -f POD.yaml)",
		Short:             "Create a pod or a workload, watch it from before it exists, and delete it on exit",
		Example:           a.examples("run crash", "run oom liveness image-pull", "run -f pod.yaml --until ready"),
		ValidArgsFunction: completeScenarios,
		RunE:              func(cmd *cobra.Command, args []string) error { return a.run(cmd.Context(), args) },
	}
	a.addWatchFlags(cmd)
	cmd.Flags().StringVarP(&a.file, "filename", "f", "", "Run the pod in this `file` (- for standard input)")
	cmd.Flags().StringVar(&a.image, "image", "", "Use this image in place of "+scenarios.StockImage+", such as a mirror's copy")
	cmd.Flags().BoolVar(&a.keep, "keep", false, "Leave the pod on exit")
	return cmd
}

func (a *app) run(ctx context.Context, names []string) error {
	switch {
	case len(names) == 0 && a.file == "":
		return usagef("name a scenario (see `podtimeline scenarios`), or give a pod with -f")
	case len(names) > 0 && a.file != "":
		return usagef("a scenario cannot go with -f: drop one")
	case a.file != "" && a.image != "":
		return usagef("--image is for scenarios: set the image in %s instead", a.file)
	}
	c, launch, err := a.plan(ctx, names)
	if err != nil {
		return err
	}
	err = a.watch(ctx, c, launch.Target(), true, launch)
	if left := a.remove(ctx, c, launch); left != nil {
		if err != nil && !errors.Is(err, context.Canceled) && !errors.Is(err, ui.ErrBack) {
			a.say("error: %v", err)
		}
		return left
	}
	return err
}

// plan checks what the user named before it looks for a cluster.
func (a *app) plan(ctx context.Context, names []string) (c *watch.Cluster, launch *scenarios.Launch, err error) {
	chosen := make([]*scenarios.Scenario, len(names))
	for i, name := range names {
		if chosen[i], err = scenarios.Find(name); err != nil && isFile(name) {
			return nil, nil, fmt.Errorf("%w\nFor the file, use `%s`", err, quote.Command("podtimeline run -f %s", name))
		} else if err != nil {
			return nil, nil, err
		}
	}
	var pod *corev1.Pod
	if a.file != "" {
		if pod, err = a.readPod(ctx); err != nil {
			return nil, nil, fmt.Errorf("cannot run %s: %w", quote.Line(a.file), err)
		}
	}
	if c, err = a.connect(); err != nil {
		return nil, nil, err
	}
	if pod != nil {
		launch, err = scenarios.PlanPod(c, pod)
	} else {
		launch, err = scenarios.Plan(c, chosen, a.image)
	}
	return c, launch, err
}

func (a *app) readPod(ctx context.Context) (*corev1.Pod, error) {
	in, err := a.open(ctx, a.file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = in.Close() }()
	manifest, err := io.ReadAll(io.LimitReader(in, maxManifestBytes+1))
	if err != nil {
		return nil, err
	}
	if len(manifest) > maxManifestBytes {
		return nil, errors.New("it is larger than any pod that a cluster accepts: check the file's name")
	}
	if manifest, err = saved.Manifest(manifest); err != nil {
		return nil, err
	}
	return scenarios.ParsePod(manifest)
}

// remove deletes the launch's pods, or says how to.
func (a *app) remove(ctx context.Context, c *watch.Cluster, launch *scenarios.Launch) error {
	made := launch.Made()
	command := func(names []string) string {
		words := []string{"kubectl delete", typed(names), quote.Command("-n %s", launch.Target().Namespace)}
		flags := [][2]string{
			{"kubeconfig", a.kubeconfig}, {"context", strings.TrimSuffix(c.Context, c.Server)}, {"cluster", a.overrides.Context.Cluster},
			{"server", a.overrides.ClusterInfo.Server}, {"user", a.overrides.Context.AuthInfo}, {"as", a.overrides.AuthInfo.Impersonate},
		}
		for _, flag := range flags {
			if flag[1] != "" {
				words = append(words, quote.Command("--"+flag[0]+" %s", flag[1]))
			}
		}
		return strings.Join(words, " ")
	}
	if a.keep && len(made) > 0 {
		a.say("Kept. Delete it with `podtimeline clean`, or:\n  %s", command(made))
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), removeWithin+time.Duration(len(made))*100*time.Millisecond)
	defer cancel()
	if left, err := launch.Remove(ctx); err != nil {
		return fmt.Errorf("cannot delete what was created: %s\nOnce the server allows it, run:\n  %s", quote.Line(err.Error()), command(left))
	}
	if held := launch.Finalizers(); len(held) > 0 && len(made) > 0 {
		a.say("warning: pod %s stays until its finalizer %s is removed.", made[0], strings.Join(held, ", "))
	}
	return nil
}

// typed lists pods and workloads as kubectl takes them: all with a type, or all after one.
func typed(names []string) string {
	allArePods := !strings.Contains(strings.Join(names, ""), "/")
	var words []string
	if allArePods {
		words = []string{"pod"}
	}
	for _, name := range names {
		if !allArePods && !strings.Contains(name, "/") {
			name = "pod/" + name
		}
		words = append(words, quote.Command("%s", name))
	}
	return strings.Join(words, " ")
}
