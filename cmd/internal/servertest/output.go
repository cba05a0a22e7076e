package servertest

import (
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tickhold/tickhold/cmd/internal/runfile"
)

// waitTimeout is how long a test waits before it considers a server stuck.
const waitTimeout = time.Minute

// Launch runs a server whose standard output and error both go to one file, and does not wait for it.
// One that is stuck is killed.
func Launch(t *testing.T, output *os.File, data string, args ...string) *Server {
	t.Helper()
	s := &Server{cmd: command(t, slices.Concat(AnyPorts, []string{"--data", data}, args))}
	s.cmd.Stdout, s.cmd.Stderr = output, output
	if err := s.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	watchdog := time.AfterFunc(waitTimeout, func() { _ = s.cmd.Process.Kill() })
	s.wait = sync.OnceValue(func() Result {
		defer watchdog.Stop()
		_ = s.cmd.Wait() // the exit status is read later
		return Result{Status: s.cmd.ProcessState.ExitCode()}
	})
	t.Cleanup(func() { s.Signal(os.Kill) })
	return s
}

// StartWithOutput is [Launch], and then waits until the server is ready.
func StartWithOutput(t *testing.T, output *os.File, data string, args ...string) *Server {
	t.Helper()
	s := Launch(t, output, data, args...)
	Eventually(t, "the server is ready", func() bool {
		run, err := runfile.Read(data)
		s.Run = run
		return err == nil
	})
	return s
}

// Wait waits for the server to end by itself.
func (s *Server) Wait() Result { return s.wait() }

// Eventually waits until a condition holds.
func Eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(waitTimeout); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
