package app

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/world/content/loader"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check DIR",
		Short: "Check a world's files for mistakes",
		Long: "Load the world in DIR, and list its maps and its problems. A warning switches one\n" +
			"thing off; an error keeps the world from running, and makes the exit status 1.",
		Args: worldArgument,
	}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	strict := cmd.Flags().Bool("strict", false, "fail on warnings too")
	cmd.RunE = cli.Action(func(cmd *cobra.Command, args []string) error {
		files, err := worldFiles(args[0])
		if err != nil {
			return err
		}
		report := loader.Check(files)
		if *asJSON {
			err = cli.WriteJSON(cmd.OutOrStdout(), report)
		} else {
			err = printReport(cmd.OutOrStdout(), args[0], report)
		}
		switch errs := len(report.Filter(loader.Error)); {
		case errs > 0:
			return fmt.Errorf("the world has %s", count(errs, "error"))
		case *strict && len(report.Problems) > 0:
			return fmt.Errorf("the world has %s, and --strict allows none", count(len(report.Problems), "warning"))
		}
		return err
	})
	return cmd
}

func worldArgument(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf(`name one world's folder, such as "." for this one; got %s`, count(len(args), "argument"))
	}
	return nil
}

func printReport(w io.Writer, dir string, report *loader.Report) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if len(report.Maps) > 0 {
		fmt.Fprintln(table, "MAP\tSIZE\tBLOCKED\tWARPS\tBROKEN\tSPAWNS\tMOBS")
	}
	for _, m := range report.Maps {
		fmt.Fprintf(table, "%s\t%d×%d\t%d\t%d\t%d\t%d\t%d\n",
			m.Name, m.Width, m.Height, m.Blocked, m.Warps, m.BrokenWarps, m.Spawns, m.Mobs)
	}
	for _, p := range report.Problems {
		fmt.Fprintf(table, "%s: %s\n", p.Severity, inFolder(dir, p))
	}
	fmt.Fprintf(table, "%s, %s, %s\n", count(len(report.Maps), "map"),
		count(len(report.Filter(loader.Error)), "error"), count(len(report.Filter(loader.Warning)), "warning"))
	return table.Flush()
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
