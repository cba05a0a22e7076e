//go:build unix

package cli

import (
	"os/signal"
	"syscall"
)

// ignoreOutputSignals keeps a write from ending the process, as one to a pipe without a
// reader does, and from stopping it, as one from the background does under "stty tostop".
func ignoreOutputSignals() { signal.Ignore(syscall.SIGPIPE, syscall.SIGTTOU) }
