// Package app is the worldserver program. A game's own binary calls [Main].
package app

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/admission"
	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/suggest"
)

// Option is something that a game's own binary adds to the server.
type Option func(*gameCode)

// gameCode is what the options add.
type gameCode struct {
	hooks    []func() world.Hooks
	features []func(*game.Registry)

	loginChecks []func(admission.Login) error
	nameChecks  []func(admission.Name) error
}

// extensions returns the game's code for one zone.
func (g gameCode) extensions() world.Extensions {
	e := world.Extensions{Features: g.features}
	for _, newHooks := range g.hooks {
		e.Hooks = append(e.Hooks, newHooks())
	}
	return e
}

// WithFeature adds a game's own commands, messages, events and timers. Each shard calls add once when it opens, so
// the handlers that it declares may keep state without locks.
func WithFeature(add func(*game.Registry)) Option {
	return func(g *gameCode) { g.features = append(g.features, add) }
}

// WithHooks has a game take part in death and revival. Each shard calls newHooks
// once when it opens, so hooks that it returns may keep state without locks.
func WithHooks(newHooks func() world.Hooks) Option {
	return func(g *gameCode) { g.hooks = append(g.hooks, newHooks) }
}

// Main runs the process's command line, and exits.
func Main(options ...Option) {
	var g gameCode
	for _, option := range options {
		option(&g)
	}
	cli.Main(command(g))
}

func command(g gameCode) *cobra.Command {
	root := &cobra.Command{
		Use:   "worldserver",
		Short: "Run a persistent, sharded online world",
		Long: `Run a persistent, sharded online world. With no arguments it runs the demo world.

Settings come from the defaults, then config files in order, then
TICKHOLD_SECTION__KEY variables, then flags. "worldserver config" lists them.`,
		Example: "  worldserver\n  worldserver --world mygame --set shards.count=4",
		Args:    explainArgument,
	}
	sources := settingFlags(root)
	adopt := root.Flags().String("adopt-world", "",
		"move the realm's characters to a different world, called `NAME`")
	watch := root.Flags().Bool("watch", false, "reload whenever a file of the world or a config file is saved")
	root.RunE = cli.Action(func(cmd *cobra.Command, _ []string) error {
		return serve(cmd, g, sources(), *adopt, *watch)
	})
	root.AddCommand(initCommand(), annotationsCommand(), wordsCommand(), checkCommand(), routeCommand(),
		configCommand(), sqlCommand(), auditCommand(), backupCommand(), migrateCommand(), resetClockCommand(),
		adminCommand(), replayCommand(g), testCommand(g))
	root.SetFlagErrorFunc(explainConfigFlag)
	return root
}

// explainArgument refuses a word that is not a command. It may be a game's folder.
func explainArgument(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	settings := filepath.Join(args[0], "worldserver.toml")
	if _, err := os.Stat(settings); err == nil {
		return fmt.Errorf("unknown command %q; to run that game, give --config %s", args[0], settings)
	}
	var names []string
	for _, c := range cmd.Commands() {
		names = append(names, c.Name())
	}
	return fmt.Errorf("unknown command %q%s", args[0], suggest.Hint(args[0], names))
}

// explainConfigFlag adds the way out for someone who names a realm to a tool as they do to the server.
func explainConfigFlag(cmd *cobra.Command, err error) error {
	if err.Error() == "unknown flag: --config" && cmd.Flags().Lookup("data") != nil {
		return fmt.Errorf("%w; name the realm's data folder instead, as in --data mygame/data", err)
	}
	return err
}

// settingFlags gives a command the flags that make settings, and returns a
// function that reads them once they are parsed.
func settingFlags(cmd *cobra.Command) func() config.Sources {
	flags, defaults := cmd.Flags(), config.Defaults().Server
	files := flags.StringArray("config", nil,
		"read settings from `FILE`; may be repeated (default worldserver.toml, if it exists)")
	sets := flags.StringArray("set", nil, "set `KEY=VALUE`, such as shards.count=2; may be repeated")
	flags.String("world", "", "run the world in `DIR` (default the demo world)")
	flags.String("data", defaults.Data, "keep the database in `DIR`")
	flags.String("listen", defaults.Listen, "serve game clients on `ADDRESS`")
	flags.String("http", defaults.HTTP, "serve the web page on `ADDRESS`")
	flags.String("admin", defaults.Admin, "serve the admin API on `ADDRESS`")
	_ = cmd.RegisterFlagCompletionFunc("set", completeKeys) // it fails only for a flag that is not there
	return func() config.Sources {
		sources := config.Sources{Files: *files, Environment: os.Environ()}
		for _, set := range *sets {
			key, _, _ := strings.Cut(set, "=") // the value may be a secret
			sources.Flags = append(sources.Flags, config.Flag{Typed: "--set " + key, Setting: set})
		}
		for _, name := range []string{"world", "data", "listen", "http", "admin"} {
			if flag := flags.Lookup(name); flag.Changed {
				setting := "server." + name + "=" + flag.Value.String()
				sources.Flags = append(sources.Flags, config.Flag{Typed: "--" + name, Setting: setting})
			}
		}
		return sources
	}
}
