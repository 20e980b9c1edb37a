// Command podtimeline shows a Kubernetes pod's whole life on a live timeline.
package main

import (
	"os"

	"podtimeline/ui/cli"
)

func main() {
	os.Exit(cli.Run(os.Args, cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
