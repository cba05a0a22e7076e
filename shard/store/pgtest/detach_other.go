//go:build !unix

package pgtest

import (
	"fmt"
	"os/exec"
)

func detach(*exec.Cmd) error { return fmt.Errorf("tests start a server only on Unix: %w", errMissing) }
