// Package manualtest checks that the manual matches the code.
package manualtest

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var update = flag.Bool("update", false, "rewrite the parts of the manual that are made from the code")

// Read returns a page.
func Read(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Section checks that a page has just this text under a heading of the second level.
func Section(t *testing.T, page, heading, want string) {
	t.Helper()
	heading = "\n## " + heading + "\n\n"
	before, rest, _ := strings.Cut(Read(t, page), heading)
	got, _, _ := strings.Cut(rest, "\n## ")
	if *update {
		if err := os.WriteFile(page, []byte(before+heading+want+rest[len(got):]), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s is out of date; run \"make generate\" (-code +page):\n%s", page, diff)
	}
}

// Row returns a row of a table.
func Row(cells ...string) string {
	for i := range cells {
		cells[i] = strings.ReplaceAll(cells[i], "|", `\|`)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

// Commands returns a table of a program's commands, with the flags of each.
func Commands(root *cobra.Command) string {
	return "| Command | What it does | Flags, which `--help` explains |\n|---|---|---|\n" + rows(root)
}

func rows(cmd *cobra.Command) string {
	var flags []string
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		value, _ := pflag.UnquoteUsage(f)
		flags = append(flags, fmt.Sprintf("`%s`", strings.TrimSpace("--"+f.Name+" "+value)))
	})
	text := Row("`"+strings.TrimSuffix(cmd.UseLine(), " [flags]")+"`", cmd.Short, strings.Join(flags, " "))
	for _, sub := range cmd.Commands() {
		text += rows(sub)
	}
	return text
}
