package cli

import (
	"runtime/debug"

	"github.com/spf13/cobra"
)

// release is set by scripts/release.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  usage(cobra.NoArgs),
		Run:   func(cmd *cobra.Command, _ []string) { cmd.Println(a.name, "version", version()) },
	}
}
