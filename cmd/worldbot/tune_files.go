package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/internal/runfile"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/page"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/tune"
)

// tuningFiles is where tune's result goes besides the terminal.
type tuningFiles struct {
	cmd      *cobra.Command
	reports  *reportFiles
	settings string
}

func tuningFlags(cmd *cobra.Command) *tuningFiles {
	f := &tuningFiles{cmd: cmd, reports: reportFlags(cmd)}
	cmd.Flags().StringVar(&f.settings, "write", "",
		"write the settings to `FILE`, for the server's config to include or as a second --config")
	return f
}

// check finds out before the search whether the settings can be written after it.
func (f *tuningFiles) check() error {
	switch {
	case !f.cmd.Flags().Changed("write"):
		return nil
	case f.settings == "" || f.settings == "-":
		return errors.New("--write needs the name of a file, such as tuned.toml")
	case sameFile(f.settings, f.reports.jsonPath) || sameFile(f.settings, f.reports.htmlPath):
		return errors.New("--write needs a file of its own, not that of --json or --html")
	}
	return tune.SettingsFile(f.settings).Check()
}

func (f *tuningFiles) write(text io.Writer, r *tune.Result, plan load.Plan) error {
	return errors.Join(cli.WriteJSON(f.reports.json, r), page.WriteTuning(f.reports.html, r, plan),
		f.writeSettings(text, r, plan))
}

func (f *tuningFiles) writeSettings(text io.Writer, r *tune.Result, plan load.Plan) error {
	switch {
	case f.settings == "":
		if r.Best != nil {
			fmt.Fprintln(text, "\nPut them at the end of the config, replacing any for the same maps.")
		}
		return nil
	case r.CutShort:
		return fmt.Errorf("%s was not written, as the search was cut short", f.settings)
	case r.Best == nil:
		return fmt.Errorf("%s was not written", f.settings)
	}
	if err := tune.SettingsFile(f.settings).Write(r); err != nil {
		return err
	}
	fmt.Fprintf(text, "\nThey are written to %s. %s\n",
		f.settings, f.howToApply(plan))
	return nil
}

// howToApply says how the settings file reaches the server. A reload reads only the files that the server was
// started with, and those that they include.
func (f *tuningFiles) howToApply(plan load.Plan) string {
	folders, _ := f.cmd.Flags().GetStringArray("data") // the flag is there
	run, err := runfile.Read(folders[0])
	if err != nil || run.AdminToken != plan.Admin.Token {
		return fmt.Sprintf("Put that file beside the config of each node, add this as the config's first line, "+
			"and reload:\n\n  include = [%q]", filepath.Base(f.settings))
	}
	reload := fmt.Sprintf("\n\n  worldserver admin --data %q reload", folders[0])
	path, _ := filepath.Abs(f.settings) // it fails only with no working folder, and the file has been written
	switch {
	case slices.ContainsFunc(run.ConfigFiles, func(read string) bool { return sameFile(read, path) }):
		return "The server reads that file. To apply the settings, run:" + reload
	case len(run.ConfigFiles) == 0:
		return fmt.Sprintf("The server reads no config file. Start it again with --config %q.", f.settings)
	}
	config := run.ConfigFiles[0]
	if relative, err := filepath.Rel(filepath.Dir(config), path); err == nil {
		path = filepath.ToSlash(relative)
	}
	return fmt.Sprintf("The server does not read that file yet. Give it as a second --config at the next start, "+
		"or list it at the top of %s, as include = [%q], and then run:%s", config, path, reload)
}

// sameFile reports whether two paths name one file, which need not exist.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB)
	}
	a, errA = filepath.Abs(a)
	b, errB = filepath.Abs(b)
	return errA == nil && errB == nil && a == b
}
