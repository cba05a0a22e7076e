package app

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
	"github.com/tickhold/tickhold/shard/scenario"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/loader"
)

func testCommand(g gameCode) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test DIR [FILE...]",
		Short: "Play a world's scenario files on a fake clock",
		Long: `Play scenario files against the world in DIR, and compare what players see with what
each file expects. With no FILE it plays every .txt file under DIR/tests. A FILE may be
a path, a folder, or a name in DIR/tests. No database is read or written.

The exit status is 1 if a test fails, or if there is none.`,
		Example: "  worldserver test mygame\n  worldserver test mygame rats --update",
	}
	update := cmd.Flags().Bool("update", false, "replace the expected output in each file with the actual output")
	steps := cmd.Flags().Bool("steps", false, "list the steps that a file can have, and play nothing")
	configs := cmd.Flags().StringArray("config", nil,
		"read settings from `FILE`; may be repeated (default DIR/worldserver.toml, if it exists)")
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if !*steps && (len(args) == 0 || args[0] == "") {
			return errors.New(`name the world's folder, such as "." for this one`)
		}
		return nil
	}
	cmd.RunE = cli.Action(func(cmd *cobra.Command, args []string) error {
		if *steps {
			printSteps(cmd.OutOrStdout())
			return nil
		}
		options, err := scenarioOptions(g, args[0], *configs)
		if err != nil {
			return err
		}
		files, err := findTests(args[0], args[1:])
		if err != nil {
			return err
		}
		run := &testRun{out: cmd.OutOrStdout(), options: options, update: *update}
		if len(args) == 1 {
			for _, file := range unplayedFiles(args[0]) {
				run.printf(`skip  %s (the name of a test ends in ".txt")`, file)
			}
		}
		return run.playAll(files)
	})
	return cmd
}

// scenarioOptions loads a world and its settings. Variables are not read, so a test is the same on any machine.
func scenarioOptions(g gameCode, dir string, configs []string) (scenario.Options, error) {
	files, err := worldFiles(dir)
	if err != nil {
		return scenario.Options{}, err
	}
	w, _, err := loadWorldFrom(dir, files, loader.Load)
	if err != nil {
		return scenario.Options{}, err
	}
	c, err := config.Load(config.Sources{Files: configs, Folder: dir})
	if err == nil {
		err = c.CheckMaps(w)
	}
	if err != nil {
		return scenario.Options{}, cli.Usage(err)
	}
	tuning := tuningOf(c.Settings, w)
	return scenario.Options{Files: files, Dir: dir, World: w, Settings: &scenario.Settings{
		Size: c.Size(&content.Map{}), SizeOf: c.Size,
		Death: tuning.Settings.Death, ShardCooldown: tuning.Settings.ShardCooldown,
		Social: tuning.Social, Dungeons: tuning.Dungeons,
		Linger: &tuning.Linger, FightGrace: &tuning.FightGrace, LinkGrace: &tuning.LinkGrace,
		Extensions: g.extensions, SeedByName: true, SkipIdle: true,
	}}, nil
}

// testRun plays files, and reports on them.
type testRun struct {
	out     io.Writer
	options scenario.Options
	update  bool

	passed, updated, different, broken int
}

func (r *testRun) playAll(files []string) error {
	for _, file := range files {
		if err := r.play(file); err != nil {
			r.broken++
			r.printf("FAIL  %s", file)
			for line := range strings.SplitSeq(strings.TrimSpace(err.Error()), "\n") {
				r.printf("%s", strings.ReplaceAll(line, "\t", "    "))
			}
			r.printf("")
		}
	}
	summary := fmt.Sprintf("%d passed, %d failed", r.passed, r.different+r.broken)
	if r.update {
		summary += fmt.Sprintf(", %d updated", r.updated)
	} else if r.different > 0 {
		summary += ". If the + lines are right, --update writes them into the files."
	}
	r.printf("%s", summary)
	if r.different+r.broken > 0 {
		return cli.WithStatus(errors.New(""), 1)
	}
	return nil
}

func (r *testRun) play(file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	result, err := scenario.Run(file, data, r.options)
	switch {
	case err != nil:
		return err
	case len(result.Mismatches) == 0:
		r.passed++
		r.printf("ok    %s", file)
	case !r.update:
		r.different++
		r.printf("FAIL  %s", file)
	default:
		if now, err := os.ReadFile(file); err != nil || !bytes.Equal(now, data) {
			return errors.New("the file was changed while it was played, so it is not updated")
		}
		if err := replaceFile(file, result.Updated); err != nil {
			return fmt.Errorf("cannot update the file: %w", err)
		}
		r.updated++
		r.printf("wrote %s", file)
	}
	for _, m := range result.Mismatches {
		r.printMismatch(file, m)
	}
	return nil
}

func (r *testRun) printMismatch(file string, m scenario.Mismatch) {
	r.printf("%s:%d: - was expected, + was seen", file, m.Line)
	for _, step := range m.Steps {
		r.printf("    %s", step)
	}
	r.printf("    ----")
	whole := func(lines []string) string { return strings.Join(append(lines[:len(lines):len(lines)], ""), "\n") }
	diff := strings.Split(udiff.Unified("", "", whole(m.Want), whole(m.Got)), "\n")
	for _, line := range diff[3 : len(diff)-1] { // after the two names, and the heading of the first part
		if line[0] == '@' {
			line = " ..."
		}
		r.printf("  %c %s", line[0], line[1:])
	}
	r.printf("")
}

// printf prints one line, which may hold any text of a world's.
func (r *testRun) printf(format string, args ...any) {
	fmt.Fprintln(r.out, content.Printable(fmt.Sprintf(format, args...)))
}

func printSteps(w io.Writer) {
	for _, section := range scenario.Reference() {
		fmt.Fprintf(w, "%s\n", section.Title)
		for _, entry := range section.Entries {
			fmt.Fprintf(w, "  %-36s  %s\n", entry.Usage, entry.Doc)
		}
		fmt.Fprintln(w)
	}
}
