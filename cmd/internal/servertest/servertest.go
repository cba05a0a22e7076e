// Package servertest runs worldserver in a process of its own, for tests of
// signals, crashes and restarts. That process is the test binary again, so it
// has the race detector whenever the test does.
package servertest

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tickhold/tickhold/cmd/internal/runfile"
)

// marker is set in the environment of a process that is to be the server.
const marker = "SERVERTEST_CHILD"

// Main is the TestMain of a package that uses this one.
func Main(m *testing.M, server func()) {
	if os.Getenv(marker) != "" {
		server()
	}
	m.Run()
}

// Result is how a process ended.
type Result struct {
	Status   int
	Out, Err string
}

func command(t *testing.T, args []string) *exec.Cmd {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env = append(os.Environ(), marker+"=1", "GORACE=atexit_sleep_ms=0 halt_on_error=1")
	return cmd
}

// Run runs worldserver to its end.
func Run(t *testing.T, input string, args ...string) Result {
	t.Helper()
	var out, errs strings.Builder
	cmd := command(t, args)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &out, &errs
	if err := cmd.Run(); err != nil && cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return Result{cmd.ProcessState.ExitCode(), out.String(), errs.String()}
}

// Server is a running worldserver. It is killed when its test ends.
type Server struct {
	runfile.Run
	cmd  *exec.Cmd
	wait func() Result
	// MayFail lets the test pass although the server exits with a failure.
	MayFail bool
}

// AnyPorts is the flags that have a server listen on free ports.
var AnyPorts = []string{"--listen=127.0.0.1:0", "--http=127.0.0.1:0", "--admin=127.0.0.1:0"}

// Start runs a server on a data folder, and waits until it is ready.
func Start(t *testing.T, data string, args ...string) *Server {
	t.Helper()
	return StartWithFiles(t, 0, data, args...)
}

// StartWithFiles is [Start] for a server that may have so many files open, unless that is 0.
func StartWithFiles(t *testing.T, files int, data string, args ...string) *Server {
	t.Helper()
	var out, errs strings.Builder
	s := &Server{cmd: command(t, append(append(args, "--data", data), AnyPorts...))}
	if files > 0 {
		limit := fmt.Sprintf(`ulimit -n %d && exec "$@"`, files)
		s.cmd.Path, s.cmd.Args = "/bin/sh", append([]string{"sh", "-c", limit, "sh"}, s.cmd.Args...)
	}
	s.cmd.Stderr = &errs
	stdout, err := s.cmd.StdoutPipe()
	if err = errors.Join(err, s.cmd.Start()); err != nil {
		t.Fatal(err)
	}
	s.wait = sync.OnceValue(func() Result {
		_ = s.cmd.Wait() // the exit status is read later
		return Result{s.cmd.ProcessState.ExitCode(), out.String(), errs.String()}
	})
	t.Cleanup(func() {
		if ended := s.Signal(os.Kill); ended.Status > 0 && !s.MayFail {
			t.Errorf("the server failed:\n%s", ended.Err)
		} else if t.Failed() {
			t.Logf("the server's log ended with:\n%s", ended.Err[max(0, len(ended.Err)-2000):])
		}
	})
	for lines := bufio.NewScanner(stdout); lines.Scan() && !strings.HasPrefix(lines.Text(), "Ctrl-C"); {
		out.WriteString(lines.Text() + "\n")
	}
	if s.Run, err = runfile.Read(data); err != nil {
		t.Fatal(err)
	}
	return s
}

// Signal sends a signal that ends the server, and waits for that.
func (s *Server) Signal(signal os.Signal) Result {
	_ = s.cmd.Process.Signal(signal) // it fails if the server has ended already
	return s.wait()
}

// Reload sends SIGHUP.
func (s *Server) Reload() { _ = s.cmd.Process.Signal(syscall.SIGHUP) }

// Folder writes files to a folder that lasts for the test, and returns its path.
func Folder(t *testing.T, files fs.FS) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "world")
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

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
