package human

import (
	"cmp"
	"fmt"
	"strconv"
)

var signals = map[int32]string{
	1: "SIGHUP", 2: "SIGINT", 3: "SIGQUIT", 4: "SIGILL", 5: "SIGTRAP", 6: "SIGABRT", 7: "SIGBUS",
	8: "SIGFPE", 9: "SIGKILL", 11: "SIGSEGV", 13: "SIGPIPE", 14: "SIGALRM", 15: "SIGTERM",
}

var windowsStatuses = map[uint32]string{
	0xC0000005: "access violation", 0xC0000017: "out of memory", 0xC000001D: "illegal instruction", 0xC00000FD: "stack overflow",
	0xC0000135: "DLL not found", 0xC000013A: "interrupted", 0xC0000142: "DLL failed to start", 0xC0000374: "heap corruption",
	0xC0000409: "fail-fast or stack overrun", 0xE0434352: "unhandled .NET exception",
}

// ExitCode writes a code as people do: one of Windows's statuses, which the API gives as negative, in hexadecimal.
func ExitCode(code int32) string {
	if code < -255 {
		return fmt.Sprintf("0x%08X", uint32(code))
	}
	return strconv.Itoa(int(code))
}

// Exit writes an exit code with what it means by convention: "137 (SIGKILL)".
func Exit(code int32) string {
	meaning := cmp.Or(signals[code-128], windowsStatuses[uint32(code)])
	switch code {
	case 126:
		meaning = "not executable"
	case 127:
		meaning = "command not found"
	}
	if meaning == "" {
		return ExitCode(code)
	}
	return ExitCode(code) + " (" + meaning + ")"
}
