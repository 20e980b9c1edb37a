package fatal

// These are sought in a line's message, in small letters.
var (
	// reasons say why something could not be done. Most are the C library's words for errno.
	reasons = []string{
		"no such", "not found", "denied", "refused", "already in use", "not permitted", "timed out", "timeout", "deadline exceeded",
		"unreachable", "no route", "reset by peer", "broken pipe", "no space left", "read-only file", "too many", "out of memory",
		"not a directory", "is a directory", "format error", "not known", "not available", "unavailable", "bad ", "corrupt",
		"invalid", "illegal", "unknown", "unrecognized", "unrecognised", "unexpected", "unsupported", "unbound", "undefined",
		"not defined", "not set", "not valid", "not allowed", "not supported", "not exist", "n't exist", "missing", "required", "requires",
		"must ", "expected", "malformed", "mismatch", "incompatible", "expired", "unauthorized", "forbidden", "authentication failed",
		"syntax error", "parse error", "is empty", "already exists", "duplicate", "exceed", "too long", "too large", "too small", "too old",
		"by zero", "out of range", "cannot find", "can't find", "could not find", "couldn't find", "can't locate", "no module",
		"not resolve", "n't resolve", "wrong ", "is locked", "conflict",
	}
	// failures say that something could not be done.
	failures = []string{
		"cannot", "can't", "can not", "could not", "couldn't", "unable to", "failed", "failure", "fatal", "exception",
		"error:", "error while", "error when", "error in ", "error at ", "error on ", "an error", "error occurred",
		"refusing", "abort", "panic", "died", "giving up", "killed",
	}
	// handled say that the program means to carry on.
	handled = []string{
		"continuing", "ignor", "skipping", "using default", "falling back", "fallback", "disabled", "rebuilding", "will retry",
		"retrying", "recovered", "non-fatal", "deprecat", "optional", "panic serving",
	}
	retries = []string{"retry", "attempt"}
	// endings say that the program is on its way out.
	endings = []string{
		"shutting down", "shutdown", "shut down", "stopping", "stopped", "closing", "closed", "clean", "exiting", "terminat", "destroy",
		"draining", "flush", "releas", "disconnect", "dispos", "bye", "pausing", "unregister", "deregister",
	}
	// wrappers report a failure that another line explains, if any does.
	wrappers = []string{
		"exit code", "exit status", "exited with", "exited:", "exiting", "non-zero", "] error 1", "] error 2",
		"aborting", "aborted", "core dumped",
		"giving up", "see above", "see the log", "check the log", "complete log", "for details", "for more", "--help", "for usage",
		"failed to boot", "failed to load.", "application run failed", "startup failed", "failed to start.", "startup aborted",
		"will exit", "could not create the java", "entrypoint failed", "execution halted", "compilation failed", "begin failed",
		"app crashed", "lifecycle", "poisonerror", "any { .. }", "joinerror", "errors found",
	}
)
