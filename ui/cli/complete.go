package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"podtimeline/scenarios"
	"podtimeline/watch"
)

const completeWithin = 3 * time.Second

func (a *app) addCompletions(root *cobra.Command) {
	completions := map[string]cobra.CompletionFunc{
		"output": cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp),
		"until":  cobra.FixedCompletions([]string{"ready", "done", "succeeded", "crash", "restarts=3"}, cobra.ShellCompDirectiveNoFileComp),
		"context": func(_ *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
			return offer(watch.Contexts(a.kubeconfig), prefix)
		},
		"namespace": a.fromCluster(func(ctx context.Context, c *watch.Cluster) ([]string, error) { return c.Names(ctx, "", "namespaces") }),
	}
	for _, cmd := range append(root.Commands(), root) {
		for name, complete := range completions {
			if cmd.LocalFlags().Lookup(name) != nil {
				cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, complete))
			}
		}
	}
}

func offer(names []string, prefix string) ([]string, cobra.ShellCompDirective) {
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, prefix) }), cobra.ShellCompDirectiveNoFileComp
}

func completeScenarios(_ *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
	all, _ := scenarios.All() // a shell has no place for an error
	var names []string
	for _, s := range all {
		names = append(names, cobra.CompletionWithDesc(s.Name, s.Summary))
	}
	return offer(names, prefix)
}

func (a *app) completePods(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return offer(nil, prefix)
	}
	return a.fromCluster(func(ctx context.Context, c *watch.Cluster) ([]string, error) {
		return c.Names(ctx, c.Namespace, "pods")
	})(cmd, args, prefix)
}

func (a *app) fromCluster(list func(context.Context, *watch.Cluster) ([]string, error)) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
		c, err := a.connect()
		if err != nil {
			return offer(nil, prefix)
		}
		defer c.Quiet()()
		ctx, cancel := context.WithTimeout(cmd.Context(), completeWithin)
		defer cancel()
		names, _ := list(ctx, c) // a shell has no place for an error
		return offer(names, prefix)
	}
}
