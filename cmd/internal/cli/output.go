package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/tickhold/tickhold/cmd/internal/logqueue"
)

// FlushTimeout is how long a program that has finished waits for its log to be read.
const FlushTimeout = time.Second

// QueueOutput puts queues in front of a command's outputs, and returns them. From then on a
// reader that stalls or goes away can neither hold up the process nor end it. A command
// with more to do than print calls it first, and [Run] flushes the queues at the end.
func QueueOutput(cmd *cobra.Command) (stdout, stderr *logqueue.Writer) {
	ignoreOutputSignals()
	stdout, stderr = logqueue.New(cmd.OutOrStdout()), logqueue.New(cmd.ErrOrStderr())
	if sameFile(stdout.Output(), stderr.Output()) {
		stdout = stderr // one queue keeps their lines in order
	}
	cmd.SetOut(stdout)
	cmd.SetErr(stderr)
	return stdout, stderr
}

func sameFile(a, b io.Writer) bool {
	stat := func(w io.Writer) os.FileInfo {
		file, ok := w.(*os.File)
		if !ok {
			return nil
		}
		info, _ := file.Stat() // nil is the same as no file
		return info
	}
	return os.SameFile(stat(a), stat(b))
}

// flush gives those outputs that are queues a short time to empty.
func flush(outputs ...io.Writer) {
	ctx, cancel := context.WithTimeout(context.Background(), FlushTimeout)
	defer cancel()
	for _, w := range outputs {
		if queue, ok := w.(*logqueue.Writer); ok {
			_ = queue.Flush(ctx) // there is nowhere left to say that it failed
		}
	}
}

// CaptureOutput sends to the queues what other code prints through os.Stdout, os.Stderr or
// package log: a library, or a game's hook in the middle of a tick. Call it before such
// code runs, and release when it has stopped. The trace of a crash still goes straight out.
func CaptureOutput(stdout, stderr *logqueue.Writer) (release func(), err error) {
	if log.Writer() == os.Stderr {
		log.SetOutput(standardLog{stderr})
	}
	releaseOut, err := capture(&os.Stdout, stdout)
	if err != nil {
		return nil, err
	}
	releaseErr, err := capture(&os.Stderr, stderr)
	if err != nil {
		releaseOut()
		return nil, err
	}
	return func() {
		releaseOut()
		releaseErr()
	}, nil
}

// standardLog is the output of package log. It waits only for the line of a log.Fatal,
// after which the process exits with no flush.
type standardLog struct{ queue *logqueue.Writer }

func (l standardLog) Write(line []byte) (int, error) {
	n, err := l.queue.Write(line)
	if calledByLogFatal() {
		flush(l.queue)
	}
	return n, err
}

func calledByLogFatal() bool {
	var callers [8]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers[:])])
	for {
		frame, more := frames.Next()
		if strings.HasPrefix(frame.Function, "log.Fatal") || strings.HasPrefix(frame.Function, "log.(*Logger).Fatal") {
			return true
		}
		if !more {
			return false
		}
	}
}

// capture replaces a file with a pipe that is always read.
func capture(file **os.File, queue *logqueue.Writer) (release func(), err error) {
	if !sameFile(queue.Output(), *file) {
		return func() {}, nil // the game has redirected it
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, fmt.Errorf("cannot make a pipe for the log: %w", err)
	}
	*file = writer
	var copying sync.WaitGroup
	copying.Go(func() {
		defer reader.Close()
		for lines := bufio.NewReader(reader); ; {
			line, err := lines.ReadSlice('\n')
			_, _ = queue.Write(line) // it cannot fail
			if err != nil && len(line) < lines.Size() {
				return
			}
		}
	})
	return func() {
		_ = writer.Close()
		_ = reader.SetReadDeadline(time.Now().Add(FlushTimeout)) // a child process may hold the pipe open
		copying.Wait()
	}, nil
}

// IsTerminal reports whether a person is watching w.
func IsTerminal(w io.Writer) bool {
	if queue, ok := w.(*logqueue.Writer); ok {
		w = queue.Output()
	}
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
