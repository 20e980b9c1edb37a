// Command podtimeline shows a Kubernetes pod's whole life on a live timeline.
package main

import (
	"os"
	"runtime/debug"

	"podtimeline/ui/cli"
)

func main() {
	// Most of the heap is history that stays, so Go's default would hold twice that for nothing.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(60)
	}
	os.Exit(cli.Run(os.Args, cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
