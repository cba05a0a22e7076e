package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
)

// outputs is where a command's text and files go.
type outputs struct {
	cmd   *cobra.Command
	text  io.Writer
	files []*os.File
}

func newOutputs(cmd *cobra.Command) *outputs { return &outputs{cmd: cmd, text: cmd.OutOrStdout()} }

// create opens a file before the run, so that a long run is not for nothing. The
// path "-" takes standard output, and the text then goes to standard error.
func (o *outputs) create(path string) (io.Writer, error) {
	switch path {
	case "":
		return io.Discard, nil
	case "-":
		o.text = o.cmd.ErrOrStderr()
		return o.cmd.OutOrStdout(), nil
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("cannot write the report: %w", err)
	}
	o.files = append(o.files, file)
	return file, nil
}

func (o *outputs) close() (err error) {
	for _, file := range o.files {
		err = errors.Join(err, file.Close())
	}
	return err
}
