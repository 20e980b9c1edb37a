package cli

import (
	"github.com/spf13/cobra"

	"podtimeline/scenarios"
	"podtimeline/ui/draw"
	"podtimeline/watch"
)

func (a *app) cleanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "clean",
		Short: "Delete what run left behind, and nothing else",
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
