package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"podtimeline/scenarios"
	"podtimeline/ui"
	"podtimeline/watch"
	"podtimeline/watch/quote"
)

// bare is the command without a name: the picker, or short for attach.
func (a *app) bare(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) == 0 && a.selector == "" && !a.allNamespaces && a.output == tuiFormat:
		return a.pick(cmd.Context())
	case len(args) == 0 && a.selector == "" && !a.allNamespaces:
		return cmd.Help()
	}
	err := a.attach(cmd.Context(), args)
	if err == nil || len(args) == 0 {
		return err
	}
	// A file, a mistyped command and a scenario all look like a pod's name.
	if isFile(args[0]) {
		return fmt.Errorf("%w\nFor the file, use `%s`", err, quote.Command("podtimeline replay %s", args[0]))
	}
	if !errors.Is(err, watch.ErrNoPod) && !errors.Is(err, watch.ErrNoKubeconfig) {
		return err
	}
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("%w\nOr did you mean the command `podtimeline %s`?", err, near[0])
	}
	if _, unknown := scenarios.Find(args[0]); unknown == nil {
		return fmt.Errorf("%w\nFor the scenario, use `podtimeline run %s` or `podtimeline demo %[2]s`", err, args[0])
	}
	return err
}

// pick shows the picker, and comes back to it for as long as the user escapes from what was picked.
func (a *app) pick(ctx context.Context) error {
	all, err := scenarios.All()
	if err != nil {
		return err
	}
	a.picked = true
	menu := ui.Menu{Scenarios: all}
	for ctx.Err() == nil {
		// A plugin may ask for a password or show a device code, which it cannot once the picker is up.
		if menu.Cluster, menu.Problem = a.connect(); menu.Problem == nil {
			menu.Problem = menu.Cluster.SignIn(ctx)
		}
		choice, err := ui.Pick(ctx, a.terminal(), menu)
		menu.Last = choice
		switch {
		case err != nil:
		case choice.Pod != "":
			err = a.attach(ctx, []string{choice.Pod})
		case choice.Launch:
			err = a.run(ctx, []string{choice.Scenario})
		case choice.Scenario != "":
			err = a.demo(ctx, choice.Scenario)
		}
		if !errors.Is(err, ui.ErrBack) {
			return err
		}
	}
	return nil
}
