package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/internal/runfile"
)

// keyVariable holds the bot key, where no list of processes shows it.
const keyVariable = "WORLDBOT_KEY"

// targetFlags gives a command the flags that name a server, and returns a
// function that finds it once they are parsed.
func targetFlags(cmd *cobra.Command) func() (runfile.Run, error) {
	data := cmd.Flags().String("data", "data", "find the server through run.json in `DIR`")
	address := cmd.Flags().String("addr", "", "connect to `ADDRESS`, with the bot key in $"+keyVariable+" or in run.json")
	return func() (runfile.Run, error) {
		run, err := runfile.Read(*data)
		run.BotKey = cmp.Or(os.Getenv(keyVariable), run.BotKey)
		if *address == "" {
			return run, err
		}
		if _, _, err := net.SplitHostPort(*address); err != nil {
			return run, cli.Usage(fmt.Errorf(`--addr must be HOST:PORT, such as "127.0.0.1:7777", not %q`, *address))
		}
		if run.Listen = *address; run.BotKey == "" {
			return run, cli.Usage(errors.New("--addr needs the server's bot key: set " + keyVariable + " to bot_key from its run.json"))
		}
		return run, nil
	}
}
