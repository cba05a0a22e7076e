// Package cli has what both programs share on the command line: one form of errors, and the
// exit statuses 0 for done, 1 for failed and 2 for wrong usage or config.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tickhold/tickhold/world/content"
)

// Streams is a program's input and outputs.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

type exitError struct {
	error
	status int
}

// Usage marks an error as the user's wrong usage or config.
func Usage(err error) error { return exitError{err, 2} }

// WithStatus gives an error an exit status of its own. One with no text prints nothing.
func WithStatus(err error, status int) error { return exitError{err, status} }

// Action adapts what a command does. Its errors are failures unless marked with
// [Usage]; all others come from cobra, and are about usage.
func Action(do func(cmd *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		err := do(cmd, args)
		if _, marked := errors.AsType[exitError](err); err == nil || marked {
			return err
		}
		return exitError{err, 1}
	}
}

// Run runs a command line, and returns its exit status.
func Run(ctx context.Context, root *cobra.Command, args []string, streams Streams) int {
	root.SilenceErrors, root.SilenceUsage, root.Version = true, true, DescribeBuild()
	root.SetVersionTemplate("{{.Name}} {{.Version}}\n")
	completeFolders(root)
	root.SetArgs(append([]string{}, args...)) // cobra reads os.Args if given nil
	root.SetIn(streams.In)
	root.SetOut(streams.Out)
	root.SetErr(streams.Err)
	cmd, err := root.ExecuteContextC(ctx)
	defer flush(cmd.OutOrStdout(), cmd.ErrOrStderr())
	if err == nil {
		return 0
	}
	for line := range strings.Lines(err.Error()) {
		line = strings.TrimSpace(line)
		if line != "" {
			fmt.Fprintf(cmd.ErrOrStderr(), "%s: %s\n", root.Name(), content.Printable(line))
		}
	}
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.status
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Run '%s --help' for usage.\n", cmd.CommandPath())
	return 2
}

// completeFolders has a shell offer only folders for each flag whose help calls its value DIR.
func completeFolders(cmd *cobra.Command) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if value, _ := pflag.UnquoteUsage(flag); value == "DIR" {
			_ = cobra.MarkFlagDirname(cmd.LocalFlags(), flag.Name) // it fails only for a flag that is not there
		}
	})
	for _, sub := range cmd.Commands() {
		completeFolders(sub)
	}
}

// Main runs the process's command line, and exits.
func Main(root *cobra.Command) {
	os.Exit(Run(context.Background(), root, os.Args[1:], Streams{os.Stdin, os.Stdout, os.Stderr}))
}
