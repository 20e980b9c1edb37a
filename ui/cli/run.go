package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"

	"podtimeline/scenarios"
	"podtimeline/ui"
	"podtimeline/ui/draw"
	"podtimeline/watch"
)

const (
	// removeWithin bounds the deletion on exit, so that quitting never waits on a dead server.
	removeWithin     = 2 * time.Second
	maxManifestBytes = 4 << 20
)

func (a *app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "run (SCENARIO... | -f POD.yaml)",
		Short:             "Create a pod, watch it from before it exists, and delete it on exit",
		Example:           a.examples("run crash", "run oom liveness image-pull", "run -f pod.yaml --until ready"),
		ValidArgsFunction: completeScenarios,
		RunE:              func(cmd *cobra.Command, args []string) error { return a.run(cmd.Context(), args) },
	}
	a.addWatchFlags(cmd)
	cmd.Flags().StringVarP(&a.file, "filename", "f", "", "Run the pod in this `file` (- for standard input)")
	cmd.Flags().StringVar(&a.image, "image", "", "Use this image in place of busybox:1.36, such as a mirror's copy")
	cmd.Flags().BoolVar(&a.keep, "keep", false, "Leave the pod on exit")
	return cmd
}

func (a *app) run(ctx context.Context, names []string) error {
	switch {
	case (len(names) == 0) == (a.file == ""):
		return usagef("name a scenario (see `podtimeline scenarios`), or give a pod with -f, but not both")
	case a.file != "" && a.image != "":
		return usagef("--image is for scenarios: set the image in %s instead", a.file)
	}
	c, launch, err := a.plan(names)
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
func (a *app) plan(names []string) (c *watch.Cluster, launch *scenarios.Launch, err error) {
	chosen := make([]*scenarios.Scenario, len(names))
	for i, name := range names {
		if chosen[i], err = scenarios.Find(name); err != nil {
			return nil, nil, err
		}
	}
	var pod *corev1.Pod
	if a.file != "" {
		if pod, err = a.readPod(); err != nil {
			return nil, nil, fmt.Errorf("cannot run %s: %w", a.file, err)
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

func (a *app) readPod() (*corev1.Pod, error) {
	in, err := a.open(a.file)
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
	return scenarios.ParsePod(manifest)
}

// open opens a file, or standard input for "-".
func (a *app) open(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(a.In), nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, errors.New("it is a folder: name a file in it")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w: check the path", errors.Unwrap(err))
	}
	return file, nil
}

// remove deletes the launch's pods, or says how to.
func (a *app) remove(ctx context.Context, c *watch.Cluster, launch *scenarios.Launch) error {
	made := launch.Made()
	command := func(names []string) string {
		text := fmt.Sprintf("kubectl delete pod %s -n %s", strings.Join(names, " "), launch.Target().Namespace)
		if a.kubeconfig != "" {
			text += " --kubeconfig " + shellWord(a.kubeconfig)
		}
		if c.Context != c.Server {
			text += " --context " + shellWord(c.Context)
		}
		return text
	}
	if a.keep && len(made) > 0 {
		a.say("Kept. Delete it with `podtimeline clean`, or:\n  %s", command(made))
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), removeWithin+time.Duration(len(made))*100*time.Millisecond)
	defer cancel()
	if left, err := launch.Remove(ctx); err != nil {
		return fmt.Errorf("cannot delete what was created: %w\nOnce the server allows it, run:\n  %s", err, command(left))
	}
	return nil
}

func shellWord(word string) string {
	if !strings.ContainsAny(word, " \t'\"$`&|;<>()*?#!\\") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func (a *app) cleanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "clean",
		Short: "Delete the pods that run left behind, and no others",
		Args:  usage(cobra.NoArgs),
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.clean(cmd) },
	}
	cmd.Flags().BoolVarP(&a.allNamespaces, "all-namespaces", "A", false, "Look in every namespace")
	cmd.Flags().BoolVar(&a.dryRun, "dry-run", false, "List them and delete nothing")
	return cmd
}

func (a *app) clean(cmd *cobra.Command) error {
	c, err := a.connect()
	if err != nil {
		return err
	}
	pods, err := scenarios.Clean(cmd.Context(), c, a.namespace(c), a.dryRun)
	verb := "deleted"
	if a.dryRun {
		verb = "would delete"
	}
	for _, pod := range pods {
		cmd.Println(verb, draw.Clean(pod.String()))
	}
	if len(pods) == 0 && err == nil {
		cmd.Println("Nothing to clean in " + watch.Target{Namespace: a.namespace(c)}.Scope() + ".")
	}
	return err
}
