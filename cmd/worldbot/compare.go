package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/compare"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/reportfile"
	"github.com/tickhold/tickhold/world/content"
)

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare OLD.json NEW.json",
		Short: "Say whether a run was worse than an earlier one",
		Long: `Compare two reports of the same plan. The verdict sets the exit status:

  0  passed: no figure is worse by more than its tolerance
  1  failed: one is, or the new run failed by itself
  2  the reports cannot be read, or are not of the same load
  3  inconclusive: either run was, or a figure is no longer measured`,
		Example: "  worldbot compare main.json branch.json --tolerance 15% --tolerance \"login p99 200 ms\"",
		Args:    cobra.ExactArgs(2),
	}
	texts := cmd.Flags().StringArray("tolerance", nil, fmt.Sprintf("let figures get worse by `AMOUNT` "+
		`(default %d%%), or one figure, as with "command p99 25%%"; may be repeated`, compare.DefaultTolerance))
	jsonFile := cmd.Flags().String("json", "", "write the comparison to `FILE`, or to standard output with -")

	cmd.RunE = cli.Action(func(cmd *cobra.Command, paths []string) error {
		tolerances, err := compare.ParseTolerances(*texts)
		files, readErr := readReports(paths, *jsonFile)
		if err := errors.Join(err, readErr); err != nil {
			return cli.Usage(err)
		}
		comparison, err := compare.Reports(files[0], files[1], tolerances)
		if err != nil {
			return cli.Usage(err)
		}
		out := newOutputs(cmd)
		jsonTo, err := out.create(*jsonFile)
		if err == nil {
			fmt.Fprintf(out.text, "%s\n%s\n", listChanges(comparison), content.Printable(comparison.Sentence()))
			err = cli.WriteJSON(jsonTo, comparison)
		}
		return cmp.Or(errors.Join(err, out.close(cmd.Context())), out.exitWith(comparison.Verdict))
	})
	return cmd
}

func listChanges(c *compare.Comparison) string {
	t := newTable()
	t.row("figure\told\tnew\tchange\tresult")
	for _, change := range c.Changes {
		before, after, difference := change.Cells()
		status := string(change.Status)
		if change.Status == compare.Worse {
			status = strings.ToUpper(status)
		}
		t.row("%s\t%s\t%s\t%s\t%s", change.Figure, before, after, difference, status)
	}
	return t.finish()
}

func mergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge REPORT.json...",
		Short: "Merge the reports of runs from several machines",
		Long: `Add up the reports of runs that loaded one realm at the same time. The percentiles
are those of all bots together. The runs' thresholds are checked again on the whole,
and the verdict sets the exit status, as for "worldbot run".`,
		Example: "  worldbot merge east.json west.json --json all.json --html all.html",
		Args:    cobra.MinimumNArgs(2),
	}
	thresholds := cmd.Flags().StringArray("threshold", nil, "also fail unless `RULE` holds; may be repeated")
	to := reportFlags(cmd)

	cmd.RunE = cli.Action(func(cmd *cobra.Command, paths []string) error {
		files, err := readReports(paths, to.jsonPath, to.htmlPath)
		if err != nil {
			return cli.Usage(err)
		}
		merged, err := reportfile.Merge(files, *thresholds)
		if err != nil {
			return cli.Usage(err)
		}
		out := newOutputs(cmd)
		err = to.create(out)
		if err == nil {
			err = to.write(out, merged)
		}
		return cmp.Or(errors.Join(err, out.close(cmd.Context())), out.exitWith(merged.Verdict))
	})
	return cmd
}

// readReports reads each, and makes sure that none of the outputs would overwrite it.
func readReports(paths []string, outputs ...string) (files []*reportfile.File, err error) {
	for _, path := range paths {
		file, failure := reportfile.Read(path)
		files, err = append(files, file), errors.Join(err, failure)
		input, _ := os.Stat(path) // Read has said if it is missing
		for _, output := range outputs {
			if existing, _ := os.Stat(output); os.SameFile(input, existing) {
				err = errors.Join(err, fmt.Errorf("%s is an input, so it cannot also be the output", path))
			}
		}
	}
	return files, err
}
