package cli

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"podtimeline/scenarios"
)

func (a *app) scenariosCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "scenarios [NAME]",
		Short:             "List the scenarios, or print one's manifest",
		Example:           a.examples("scenarios", "scenarios crash | kubectl apply -f -"),
		Args:              usage(cobra.MaximumNArgs(1)),
		ValidArgsFunction: completeScenarios,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				return a.printManifest(args[0])
			}
			all, err := scenarios.All()
			for _, s := range all {
				cmd.Printf("%-18s %s\n", s.Name, s.Summary)
			}
			a.sayKubelets(all)
			return err
		},
	}
	cmd.Flags().StringVar(&a.image, "image", "", "Use this image in place of "+scenarios.StockImage)
	return cmd
}

// sayKubelets writes to standard error, so that the listing stays a line for each scenario.
func (a *app) sayKubelets(all []*scenarios.Scenario) {
	recorded := map[string][]string{}
	for _, s := range all {
		for _, kubelet := range s.Kubelets() {
			recorded[kubelet] = append(recorded[kubelet], s.Name)
		}
	}
	a.say("\n`podtimeline demo NAME` plays the newest recording, and NAME@VERSION another:")
	for _, kubelet := range slices.Sorted(maps.Keys(recorded)) {
		names := strings.Join(recorded[kubelet], ", ")
		if len(recorded[kubelet]) == len(all) {
			names = "all of them"
		}
		a.say("  kubelet %s: %s", kubelet, names)
	}
}

func (a *app) printManifest(name string) error {
	s, err := scenarios.Find(name)
	if err != nil {
		return err
	}
	manifest, err := s.Manifest(a.image)
	if err == nil {
		_, err = a.Out.Write(manifest)
	}
	return err
}
