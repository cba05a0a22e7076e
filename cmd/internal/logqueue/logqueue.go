// Package logqueue stands between a program and an output that may stall or go
// away, such as a pipe, a paused terminal or a full disk.
package logqueue

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"sync"
)

// Limit is how many bytes wait behind those that are being written. Beyond it the oldest are dropped.
const Limit = 1 << 20

// Reporter says what goes wrong with an output. Its functions run on the queue's goroutine.
type Reporter struct {
	// Notice returns the line that stands in for dropped lines, once the output works again.
	Notice func(dropped uint64) []byte
	// Failed, if set, is called when an output that worked returns an error.
	Failed func(error)
}

// Writer is a writer that never waits and never fails. Each Write counts as one line,
// which is passed on in order or dropped. Any goroutine may use it.
type Writer struct {
	output io.Writer

	mu         sync.Mutex
	reporter   Reporter
	lines      [][]byte
	size       int // of lines, in bytes
	dropped    uint64
	unreported uint64
	err        error         // why the last batch was not written whole
	idle       chan struct{} // closed when the goroutine ends; nil while there is none

	midLine bool // a write failed part of the way; only for the goroutine
}

// New returns a queue in front of output. It has a goroutine only while lines wait.
func New(output io.Writer) *Writer {
	return &Writer{output: output, reporter: Reporter{Notice: plainNotice}}
}

func plainNotice(dropped uint64) []byte {
	return fmt.Appendf(nil, "(dropped %d lines that could not be written here)\n", dropped)
}

// Output returns the writer behind the queue.
func (w *Writer) Output() io.Writer { return w.output }

// SetReporter replaces the plain notice of dropped lines.
func (w *Writer) SetReporter(reporter Reporter) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.reporter = reporter
}

// Dropped returns how many lines have been dropped so far.
func (w *Writer) Dropped() uint64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.dropped
}

// Write queues a copy of line. It drops old lines rather than this one, because
// a program's last lines say how it ended.
func (w *Writer) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.size > Limit {
		w.size -= len(w.lines[0])
		w.lines[0], w.lines = nil, w.lines[1:]
		w.dropped++
		w.unreported++
	}
	if len(line) == 0 {
		return 0, nil
	}
	w.lines, w.size = append(w.lines, bytes.Clone(line)), w.size+len(line)
	if w.idle == nil {
		w.idle = make(chan struct{})
		go w.run()
	}
	return len(line), nil
}

// Flush waits until no line is left, or ctx ends. It returns ctx's error, or else
// the output's if the last lines could not be written.
func (w *Writer) Flush(ctx context.Context) error {
	w.mu.Lock()
	idle := w.idle
	w.mu.Unlock()
	if idle != nil {
		select {
		case <-idle:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}

func (w *Writer) run() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.lines) > 0 {
		lines, unreported, reporter, worked := w.lines, w.unreported, w.reporter, w.err == nil
		w.lines, w.size = nil, 0
		w.mu.Unlock()

		var written int
		var reported uint64
		var err error
		if unreported > 0 {
			err = w.writeLine(reporter.Notice(unreported))
		}
		if err == nil {
			reported = unreported
			written, err = w.writeLines(lines)
		}
		if err != nil && worked && reporter.Failed != nil {
			reporter.Failed(err)
		}

		w.mu.Lock()
		lost := uint64(len(lines) - written)
		w.dropped, w.unreported, w.err = w.dropped+lost, w.unreported+lost-reported, err
	}
	close(w.idle)
	w.idle = nil
}

// writeLines writes each line by itself, so that other writers to the same pipe cannot split one.
func (w *Writer) writeLines(lines [][]byte) (written int, err error) {
	for i, line := range lines {
		if err := w.writeLine(line); err != nil {
			return i, err
		}
	}
	return len(lines), nil
}

func (w *Writer) writeLine(line []byte) error {
	if w.midLine {
		line = append([]byte{'\n'}, line...)
	}
	n, err := w.output.Write(line)
	if n > 0 {
		w.midLine = err != nil && line[n-1] != '\n'
	}
	return err
}
