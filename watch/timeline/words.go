package timeline

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Brief writes a duration in its two largest units: "<1s", "45s", "1m20s", "2h05m".
func Brief(d time.Duration) string {
	const day = 24 * 3600
	s := int64(d / time.Second)
	pair := func(big int64, bigUnit string, small int64, smallUnit string) string {
		switch text := strconv.FormatInt(big, 10) + bigUnit; {
		case small == 0:
			return text
		case small < 10:
			return text + "0" + strconv.FormatInt(small, 10) + smallUnit
		default:
			return text + strconv.FormatInt(small, 10) + smallUnit
		}
	}
	switch {
	case s < 1:
		return "<1s"
	case s < 60:
		return fmt.Sprintf("%ds", s)
	case s < 3600:
		return pair(s/60, "m", s%60, "s")
	case s < day:
		return pair(s/3600, "h", s%3600/60, "m")
	}
	return pair(s/day, "d", s%day/3600, "h")
}

// Plural writes a count with its noun: "1 run", "3 runs".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// shortened makes a message from the cluster fit in a sentence.
func shortened(message string) string {
	const most = 300
	text := []rune(strings.TrimRight(strings.Join(strings.Fields(message), " "), ". "))
	if len(text) > most {
		return string(text[:most]) + "…"
	}
	return string(text)
}

// because appends a message to a clause and ends the sentence.
func because(clause, message string) string {
	if message = shortened(message); message != "" {
		return clause + ": " + message + "."
	}
	return clause + "."
}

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

// Bytes writes an amount of memory in two or three figures: "1.4Gi", "38Mi".
func Bytes(n int64) string {
	value, unit := float64(n), ""
	for _, larger := range []string{"Ki", "Mi", "Gi", "Ti"} {
		if value >= 1024 {
			value, unit = value/1024, larger
		}
	}
	switch {
	case unit == "":
		return Plural(int(n), "byte")
	case value < 10:
		return strconv.FormatFloat(math.Round(value*10)/10, 'f', -1, 64) + unit
	}
	return strconv.FormatFloat(value, 'f', 0, 64) + unit
}

// quantityWords undoes what the API does to "1.4Gi", which it stores as "1503238553600m".
func quantityWords(name corev1.ResourceName, q resource.Quantity) string {
	const longestWritten = len("1536Mi")
	if text := q.String(); name == corev1.ResourceCPU || len(text) <= longestWritten {
		return text
	}
	return Bytes(q.Value())
}

// exitWords writes an exit code with what it means by convention: "137 (SIGKILL)".
func exitWords(code int32) string {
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

func (l MemoryLimit) String() string {
	switch {
	case !l.Known:
		return "its limit then is unknown"
	case l.Quantity == "":
		return "no limit set"
	}
	return "limit " + l.Quantity
}

// Ending says in a few words how the run ended.
func (r *Run) Ending() string {
	words := map[Cause]string{
		Liveness:   "liveness probe",
		Startup:    "startup probe",
		StartError: "postStart hook",
		Evicted:    "evicted",
		Deadline:   "deadline",
		Stopped:    "stopped",
		Unknown:    "cause unknown",
	}[r.Cause]
	switch {
	case !r.Ended:
		return "running"
	case r.NeverStarted():
		return "could not start"
	case !r.Exited && r.Cause == Unknown:
		return "vanished"
	case !r.Exited:
		return words
	case r.ClockStepped():
		words = "clock stepped"
	case words == "":
		return strings.TrimSpace("exit " + ExitCode(r.ExitCode) + " " + r.Reason)
	}
	return words + ", exit " + ExitCode(r.ExitCode)
}

// rootError cuts the layers of wrapping off the error of a pull or a probe, each
// of which repeats the image or the address.
func rootError(message string) string {
	if i := strings.LastIndex(message, `": `); i >= 0 {
		return message[i+len(`": `):]
	}
	if strings.HasPrefix(message, "Back-off pulling image") {
		return ""
	}
	return message
}

// startFailure cuts the runtime's layers of wrapping off a start error.
func startFailure(message string) string {
	for _, wrapping := range []string{"unable to start container process: ", "error during container init: "} {
		if _, rest, ok := strings.Cut(message, wrapping); ok {
			message = rest
		}
	}
	return strings.TrimSuffix(message, ": unknown")
}

// AsSubject returns a container's name as a sentence can begin with it. One letter alone would read as a slip.
func AsSubject(container string) string {
	if len(container) == 1 {
		return "Container " + container
	}
	return container
}
