package app

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/internal/runfile"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
	"github.com/tickhold/tickhold/net/admin"
	"github.com/tickhold/tickhold/shard/roster"
)

// call is one request to the admin API.
type call struct {
	method, path string
	body         any
}

// words is the arguments of an admin command. It keeps the first mistake in them.
type words struct {
	args  []string
	stdin io.Reader
	err   error
}

func (w *words) number(at int, name string, least int64) int {
	if at >= len(w.args) {
		return 0
	}
	n, err := strconv.ParseInt(w.args[at], 10, 32)
	if w.err == nil && errors.Is(err, strconv.ErrRange) && n > 0 {
		w.err = fmt.Errorf("%s must be at most %d, not %s", name, n, w.args[at])
	} else if w.err == nil && (err != nil || n < least) {
		w.err = fmt.Errorf("%s must be a whole number from %d, not %q", name, least, w.args[at])
	}
	return int(n)
}

// count returns nil if the argument is left out.
func (w *words) count(at int) *int64 {
	if at >= len(w.args) {
		return nil
	}
	return new(int64(w.number(at, "COUNT", 1)))
}

func (w *words) rest(from int) string { return strings.Join(w.args[from:], " ") }

func (w *words) post(collection, action string, body any) call {
	return call{http.MethodPost, collection + "/" + url.PathEscape(w.args[0]) + "/" + action, body}
}

func onCharacter(action string) func(*words) call {
	return func(w *words) call { return w.post("characters", action, nil) }
}

func adminCommand() *cobra.Command {
	root := &cobra.Command{
		Use: "admin", Short: "Inspect and control a running server", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return errors.New("name a command, such as status") },
	}
	root.PersistentFlags().String("data", config.Defaults().Server.Data, "find the server through run.json in `DIR`")
	root.PersistentFlags().Bool("json", false, "print the API's answer as JSON")
	root.PersistentFlags().String("key", "", "if `KEY` was used before, only print the first answer; makes retries safe")

	var all bool
	add(root, "status", "Show the shards and their load",
		func(*words) call { return call{http.MethodGet, "status", nil} },
		func(w io.Writer, s admin.Status) { printStatus(w, s, all) },
	).Flags().BoolVar(&all, "all", false, "also list every empty shard and dungeon")
	add(root, "who [MAP]", "List the characters in the world", func(w *words) call {
		return call{http.MethodGet, "who?map=" + url.QueryEscape(w.rest(0)), nil}
	}, printWho)
	add(root, "find NAME", "Show a character's place, state and account", func(w *words) call {
		return call{http.MethodGet, "characters/" + url.PathEscape(w.args[0]), nil}
	}, say(admin.Character.String))
	add(root, "inspect NAME", "Show what a character owns and has learnt, as of its last save", func(w *words) call {
		return call{http.MethodGet, "characters/" + url.PathEscape(w.args[0]), nil}
	}, func(w io.Writer, c admin.Character) { fmt.Fprintln(w, strings.Join(c.Possessions.Lines(), "\n")) })
	add(root, "teleport NAME MAP X Y", "Move a character, even to a full map", func(w *words) call {
		x, y := int32(w.number(2, "X", 0)), int32(w.number(3, "Y", 0))
		return w.post("characters", "teleport", admin.Place{Map: w.args[1], X: x, Y: y})
	}, say(admin.DescribeAction("Moved")))
	add(root, "kill NAME", "Kill a character", onCharacter("kill"), say(admin.Killed.String))
	add(root, "kill-target NAME", "Kill the mob that a character has selected, for no reward",
		onCharacter("kill-target"), say(admin.Killed.String))
	add(root, "revive NAME", "Bring a character back to life where it is",
		onCharacter("revive"), say(admin.DescribeAction("Revived")))
	add(root, "summon NAME TO", "Bring a character to another, in any shard or dungeon", func(w *words) call {
		return w.post("characters", "summon", admin.Summons{To: w.args[1]})
	}, say(admin.DescribeAction("Moved")))
	add(root, "give NAME ITEM [COUNT]", "Make items or gold in a character's bag", func(w *words) call {
		return w.post("characters", "give", admin.Gift{Item: w.args[1], Count: w.count(2)})
	}, say(admin.Given.String))
	add(root, "mail NAME TEXT [ITEM] [COUNT]", "Send a letter to a character, online or not", func(w *words) call {
		letter := admin.Letter{Text: w.args[1]}
		if len(w.args) > 2 {
			letter.Items = []admin.Gift{{Item: w.args[2], Count: w.count(3)}}
		}
		return w.post("characters", "mail", letter)
	}, say(admin.Mailed.String))
	add(root, "spawn NAME MOB [COUNT]", "Make mobs where a character stands", func(w *words) call {
		return w.post("characters", "spawn", admin.Spawning{Mob: w.args[1], Count: w.count(2)})
	}, say(admin.Spawned.String))
	add(root, "kick NAME", "Log a character out", onCharacter("kick"), say(admin.Kicked.String))
	addAccountCommands(root)
	addAccountDataCommands(root)
	add(root, "announce TEXT...", "Send a message to everyone in the world", func(w *words) call {
		return call{http.MethodPost, "announce", admin.Announcement{Text: w.rest(0)}}
	}, say(admin.Announcement.Describe))
	addDrainCommands(root)
	addAPICommands(root)
	add(root, "shards MAP COUNT [MAX] [CAPACITY]", "Set a map's shards until the next reload", func(w *words) call {
		c := w.post("maps", "shards", roster.Size{
			Count: w.number(1, "COUNT", 1), Max: w.number(2, "MAX", 1), Capacity: w.number(3, "CAPACITY", 1),
		})
		c.method = http.MethodPut
		return c
	}, func(w io.Writer, s roster.Size) {
		fmt.Fprintf(w, "count = %d, max = %d, capacity = %d, until the next reload.\n", s.Count, s.Max, s.Capacity)
	})
	add(root, "reload", "Read the settings and the world again, as SIGHUP does",
		func(*words) call { return call{http.MethodPost, "reload", nil} }, printReloaded)
	add(root, "residents COUNT", "Set how many bots live in the server, until the next reload", func(w *words) call {
		return call{http.MethodPut, "residents", admin.Residents{Count: w.number(0, "COUNT", 0)}}
	}, func(w io.Writer, r admin.Residents) {
		fmt.Fprintf(w, "%s, until the next reload.\n", count(r.Count, "resident"))
	})
	root.AddCommand(dashboardCommand())
	return root
}

// add makes an admin command. Its usage says how many arguments it takes.
func add[Answer any](
	root *cobra.Command, usage, short string, request func(*words) call, show func(io.Writer, Answer),
) *cobra.Command {
	cmd := &cobra.Command{Use: usage, Short: short, Args: func(_ *cobra.Command, args []string) error {
		if !admin.Fits(usage, len(args)) {
			return fmt.Errorf("write it as: admin %s", usage)
		}
		return nil
	}}
	cmd.RunE = cli.Action(func(cmd *cobra.Command, args []string) error {
		typed := &words{args: args, stdin: cmd.InOrStdin()}
		c := request(typed)
		if typed.err != nil {
			return cli.Usage(typed.err)
		}
		var raw json.RawMessage
		if err := c.send(cmd, &raw); err != nil {
			return err
		}
		if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
			return cli.WriteJSON(cmd.OutOrStdout(), raw)
		}
		var answer Answer
		err := json.Unmarshal(raw, &answer)
		if err == nil {
			show(cmd.OutOrStdout(), answer)
		}
		return err
	})
	root.AddCommand(cmd)
	return cmd
}

func (c call) send(cmd *cobra.Command, answer any) error {
	run, err := runfile.Read(cmd.Flag("data").Value.String())
	if err != nil {
		return err
	}
	api := run.AdminClient()
	api.Warnings, api.Key = cmd.ErrOrStderr(), cmd.Flag("key").Value.String()
	if api.Key == "" && cmd.Flag("key").Changed { // as from a shell's variable that is not set
		return cli.Usage(errors.New("--key needs a key, such as the number of an order"))
	}
	err = api.Call(cmd.Context(), c.method, c.path, c.body, answer)
	if refusal, ok := errors.AsType[*admin.Error](err); ok && refusal.Status == http.StatusBadRequest {
		err = cli.Usage(err)
	}
	return err
}

func dashboardCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "dashboard", Short: "Print a link that opens the dashboard", Args: cobra.NoArgs}
	life := durationFlag(cmd, "for", admin.DefaultLinkLife, "how long the link and its page work, up to 24h")
	cmd.RunE = cli.Action(func(cmd *cobra.Command, _ []string) error {
		if *life < time.Second || *life > admin.MaxLinkLife {
			return cli.Usage(fmt.Errorf("--for must be from 1s to 24h, not %s", *life))
		}
		run, err := runfile.Read(cmd.Flag("data").Value.String())
		if err != nil {
			return err
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), admin.Link(run.AdminClient().URL(), run.AdminToken, *life))
		return err
	})
	return cmd
}

// duration is the value of a flag that takes lengths of time as the staff's commands do.
type duration time.Duration

func durationFlag(cmd *cobra.Command, name string, value time.Duration, usage string) *time.Duration {
	cmd.Flags().Var((*duration)(&value), name, usage)
	return &value
}

func (d *duration) Set(text string) error {
	parsed, err := admin.ParseDuration(text)
	*d = duration(parsed)
	return err
}

func (d *duration) String() string { return time.Duration(*d).String() }
func (d *duration) Type() string   { return "duration" }
