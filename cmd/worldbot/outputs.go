package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"github.com/tickhold/tickhold/cmd/internal/logqueue"
)

// outputs is where a command's text and files go. No write waits for a reader, so one
// that stalls or goes away costs neither the run nor its files.
type outputs struct {
	stdout, stderr *logqueue.Writer
	text           *logqueue.Writer // one of those two
	files          []*os.File
	reportOnStdout bool
}

// create opens a file before the run, so that a long run is not for nothing. The
// path "-" takes standard output, and the text then goes to standard error.
func (o *outputs) create(path string) (io.Writer, error) {
	switch path {
	case "":
		return io.Discard, nil
	case "-":
		o.text = o.stderr
		o.reportOnStdout = true
		return o.stdout, nil
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("cannot write the report: %w", err)
	}
	o.files = append(o.files, file)
	return file, nil
}

// close finishes the files, and then waits for standard output to be read, as by a pager.
// That its reader has gone is a failure only if the report was to go there.
func (o *outputs) close(ctx context.Context) (err error) {
	for _, file := range o.files {
		err = errors.Join(err, file.Close())
	}
	failed := o.stdout.Flush(ctx)
	readerGone := errors.Is(failed, syscall.EPIPE) || errors.Is(failed, syscall.EIO) // a pipe's, or a terminal's
	if failed != nil && (o.reportOnStdout || !readerGone) {
		err = errors.Join(err, fmt.Errorf("cannot write to standard output: %w", failed))
	}
	return err
}
