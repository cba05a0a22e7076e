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
	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/net/admin"
)

// These hold the secrets, where no list of processes shows them.
const (
	keyVariable   = "WORLDBOT_KEY"
	tokenVariable = "WORLDBOT_TOKEN"
)

// targetFlags gives a command the flags that name a server, and returns a
// function that aims a plan at it once they are parsed.
func targetFlags(cmd *cobra.Command) func(*load.Plan) error {
	data := cmd.Flags().String("data", "data", "find the server through run.json in `DIR`")
	address := cmd.Flags().String("addr", "", "connect to `ADDRESS`, with the bot key in $"+keyVariable+" or in run.json")
	api := cmd.Flags().String("admin", "", "watch the server through the admin API at `ADDRESS`, with its token in $"+tokenVariable)
	reconnect := cmd.Flags().Bool("reconnect", false, "have bots wait for a server that goes down, and check what it kept")
	return func(plan *load.Plan) error {
		run, err := runfile.Read(*data)
		if *address == "" && err != nil {
			return err
		}
		for _, flag := range [][2]string{{"--addr", *address}, {"--admin", *api}} {
			if _, _, err := net.SplitHostPort(flag[1]); flag[1] != "" && err != nil {
				return cli.Usage(fmt.Errorf(`%s must be HOST:PORT, such as "127.0.0.1:7777", not %q`, flag[0], flag[1]))
			}
		}
		plan.Address, plan.Key = cmp.Or(*address, run.Listen), cmp.Or(os.Getenv(keyVariable), run.BotKey)
		if *reconnect {
			plan.Reconnect = func() string {
				restarted, _ := runfile.Read(*data) // there is none while the server starts
				return cmp.Or(*address, restarted.Listen)
			}
		}
		switch token := os.Getenv(tokenVariable); {
		case plan.Key == "":
			return cli.Usage(errors.New("--addr needs the server's bot key: set " + keyVariable + " to bot_key from its run.json"))
		case *api != "" && token == "":
			return cli.Usage(errors.New("--admin needs the server's token: set " + tokenVariable + " to admin_token from its run.json"))
		case *api != "":
			plan.Admin = &admin.Client{Address: *api, Token: token}
		case plan.Address == run.Listen:
			plan.Admin = &admin.Client{Address: run.Admin, Token: run.AdminToken}
		}
		return nil
	}
}
