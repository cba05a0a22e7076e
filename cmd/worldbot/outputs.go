package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/internal/logqueue"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/page"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/reportfile"
	"github.com/tickhold/tickhold/world/content"
)

// outputs is where a command's text and files go. No write waits for a reader, so one
// that stalls or goes away costs neither the run nor its files.
type outputs struct {
	stdout, stderr *logqueue.Writer
	text           *logqueue.Writer // one of those two
	files          []*os.File
	reportOnStdout bool
}

func newOutputs(cmd *cobra.Command) *outputs {
	stdout, stderr := cli.QueueOutput(cmd)
	return &outputs{stdout: stdout, stderr: stderr, text: stdout}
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

// exitStatuses has the exit status of each verdict but passed.
var exitStatuses = map[load.Result]int{load.Failed: 1, load.Inconclusive: 3}

// exitWith returns the error that ends a command with a verdict, once the text has shown it.
// The error says it again only if the text did not go where errors do.
func (o *outputs) exitWith(v load.Verdict) error {
	switch {
	case v.Result == load.Passed:
		return nil
	case o.text == o.stderr:
		return cli.WithStatus(errors.New(""), exitStatuses[v.Result])
	}
	return cli.WithStatus(errors.New(content.Printable(v.Sentence())), exitStatuses[v.Result])
}

// reportFiles is where a report goes besides the terminal.
type reportFiles struct {
	jsonPath, htmlPath string
	json, html         io.Writer
}

func reportFlags(cmd *cobra.Command) *reportFiles {
	f := new(reportFiles)
	cmd.Flags().StringVar(&f.jsonPath, "json", "", "write the report to `FILE`, or to standard output with -")
	cmd.Flags().StringVar(&f.htmlPath, "html", "", "write a page with charts to `FILE`")
	return f
}

func (f *reportFiles) create(out *outputs) error {
	var jsonErr, htmlErr error
	f.json, jsonErr = out.create(f.jsonPath)
	f.html, htmlErr = out.create(f.htmlPath)
	return errors.Join(jsonErr, htmlErr)
}

func (f *reportFiles) write(out *outputs, file *reportfile.File) error {
	summary := summarize(file.Report)
	fmt.Fprintf(out.text, "\n%s\n", summary)
	if file.Ramp != nil {
		fmt.Fprintln(out.text, content.Printable(file.Ramp.String()))
	}
	_, err := fmt.Fprintln(out.text, content.Printable(file.Sentence()))
	return errors.Join(err, cli.WriteJSON(f.json, file), page.Write(f.html, file.Report, summary))
}
