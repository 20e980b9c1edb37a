package ui

import "os"

const (
	terminalDevice = "CONIN$"
	canSuspend     = false
)

// notifyResize has nothing to do: on Windows a resize comes among the keys.
func notifyResize(chan os.Signal) {}
