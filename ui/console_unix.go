//go:build unix

package ui

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

const terminalDevice = "/dev/tty"

func notifyResize(resized chan os.Signal) { signal.Notify(resized, syscall.SIGWINCH) }

// suspend allows for the kernel dropping SIGTSTP, as it does where no shell could continue the process group.
func (*keyboard) suspend() (wasStopped bool) {
	const stopsWithin = 200 * time.Millisecond
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	if syscall.Kill(0, syscall.SIGTSTP) != nil {
		return false
	}
	// The first wait can run out while the program is stopped.
	for range 2 {
		select {
		case <-continued:
			return true
		case <-time.After(stopsWithin / 2):
		}
	}
	return false
}
