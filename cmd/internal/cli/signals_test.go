//go:build unix

package cli_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
)

// childVariable names the program that a process is to be, in place of the tests.
const childVariable = "CLI_TEST_CHILD"

func TestMain(m *testing.M) {
	switch os.Getenv(childVariable) {
	case "slow stop":
		ctx, stop := cli.Interruptible(context.Background())
		fmt.Println("running")
		<-ctx.Done()
		fmt.Println("stopping")
		_, _ = io.Copy(io.Discard, os.Stdin) // its save lasts until the test closes this
		stop()
		os.Exit(0)
	case "fatal":
		_, _ = cli.CaptureOutput(cli.QueueOutput(new(cobra.Command)))
		for range 1000 {
			log.Print("a line before")
		}
		log.Fatal("the last words")
	}
	m.Run()
}

func child(t *testing.T, name string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self)
	cmd.Env = append(os.Environ(), childVariable+"="+name, "GORACE=atexit_sleep_ms=0")
	return cmd
}

// signalTwice starts a program that is slow to stop, and signals it twice. It finishes when save is closed.
func signalTwice(t *testing.T) (cmd *exec.Cmd, save io.Closer) {
	t.Helper()
	cmd = child(t, "slow stop")
	save, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(stdout)
	for range 2 {
		lines.Scan()
		_ = cmd.Process.Signal(syscall.SIGTERM)
	}
	return cmd, save
}

func TestASecondSignalLeavesTimeToSave(t *testing.T) {
	t.Parallel()
	cmd, save := signalTwice(t)
	if err := errors.Join(save.Close(), cmd.Wait()); err != nil {
		t.Error(err)
	}
}

func TestASecondSignalEndsAProgramThatIsStuck(t *testing.T) {
	t.Parallel()
	cmd, _ := signalTwice(t)
	if err := cmd.Wait(); err == nil || err.Error() != "signal: terminated" {
		t.Errorf("it ended with %v", err)
	}
}

func TestLogFatalIsFlushedBeforeTheExit(t *testing.T) {
	t.Parallel()
	said, _ := child(t, "fatal").CombinedOutput()
	if !strings.HasSuffix(string(said), "the last words\n") {
		t.Errorf("its output ends with %q", said[max(0, len(said)-100):])
	}
}
