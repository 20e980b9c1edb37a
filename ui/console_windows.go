package ui

import "os"

const terminalDevice = "CONIN$"

// notifyResize has nothing to do: on Windows a resize comes among the keys.
func notifyResize(chan os.Signal) {}

func (*keyboard) suspend() (wasStopped bool) { return false }
