//go:build unix

package ui

import (
	"os"
	"os/signal"
	"syscall"
)

const (
	terminalDevice = "/dev/tty"
	canSuspend     = true
)

func notifyResize(resized chan os.Signal) { signal.Notify(resized, syscall.SIGWINCH) }
