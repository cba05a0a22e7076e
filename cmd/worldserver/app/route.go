package app

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
)

func routeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "route DIR",
		Short: "Measure the shortest walks in a world",
		Long: `For each line "MAP X Y MAP X Y" of standard input, print the length in cells of the
shortest walk in the world in DIR, or "none". A warp costs nothing.

A line that cannot be understood also prints "none", so that the answers stay in
step with the lines. It is reported at the end, and the exit status is then 2.`,
		Example: `  echo "town 24 18 crypt 5 5" | worldserver route mygame`,
		Args:    worldArgument,
		RunE: cli.Action(func(cmd *cobra.Command, args []string) error {
			w, _, err := loadWorld(args[0])
			if err != nil {
				return err
			}
			return answerRoutes(w, cmd.InOrStdin(), cmd.OutOrStdout())
		}),
	}
}

func answerRoutes(w *content.World, in io.Reader, out io.Writer) error {
	var (
		finder   nav.Finder
		mistakes []error
	)
	lines := bufio.NewScanner(in)
	for number := 1; lines.Scan(); number++ {
		line := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\ufeff"))
		if line == "" {
			continue
		}
		answer := "none"
		if ends, err := parseRoute(w, line); err != nil {
			mistakes = append(mistakes, fmt.Errorf("line %d: %w", number, err))
		} else if length, found := w.Atlas.Distance(&finder, ends[0], ends[1]); found {
			answer = strconv.FormatFloat(length.Cells(), 'f', 6, 64)
		}
		if _, err := fmt.Fprintln(out, answer); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("cannot read standard input: %w", err)
	}
	if len(mistakes) > 0 {
		return cli.Usage(errors.Join(mistakes...))
	}
	return nil
}

// routeLine lets a map's name hold spaces.
var routeLine = regexp.MustCompile(`^(.+?)\s+(-?\d{1,9})\s+(-?\d{1,9})\s+(.+?)\s+(-?\d{1,9})\s+(-?\d{1,9})$`)

func parseRoute(w *content.World, line string) (ends [2]nav.Place, err error) {
	match := routeLine.FindStringSubmatch(line)
	if match == nil {
		return ends, fmt.Errorf(`%q is not "MAP X Y MAP X Y", with whole numbers`, line)
	}
	for i := range ends {
		words := match[1+3*i:]
		m := w.Map(words[0])
		if m == nil {
			return ends, fmt.Errorf("the world has no map %q%s", words[0], w.SuggestMap(words[0]))
		}
		x, _ := strconv.Atoi(words[1]) // the pattern has checked both
		y, _ := strconv.Atoi(words[2])
		ends[i] = nav.Place{Map: m.Index, Cell: m.Cell(x, y)}
	}
	return ends, nil
}
