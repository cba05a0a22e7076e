package app

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/shard/replay"
	"github.com/tickhold/tickhold/world/content"
)

// openRecordings has the server's shards recorded, if the settings say so.
func (s *server) openRecordings() (err error) {
	if !s.Recording.Enabled {
		return nil
	}
	dir, size := filepath.Join(s.Server.Data, "recordings"), int64(s.Recording.MaxMiB)<<20
	s.recordings, err = replay.OpenFolder(dir, size, cli.DescribeBuild(), s.log.Named("recording"))
	if err != nil {
		return fmt.Errorf("cannot keep recordings: %w", err)
	}
	s.onStop(noError(s.recordings.Close))
	return nil
}

// replayer is the command replay.
type replayer struct {
	game   gameCode
	worlds []string
	stop   int
	entity string
}

func replayCommand(g gameCode) *cobra.Command {
	r := &replayer{game: g}
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Replay the recording of a shard",
		Long: `Run the steps that a shard has recorded, and check that each does what it did then.

The exit status is 1 if a step differs or panics. The first such step is named, and a
panic is shown with its stack.`,
		Example: "  worldserver replay --world mygame --stop 1200 --entity Ada data/recordings/FILE.replay",
		Args:    cobra.ExactArgs(1),
		RunE:    cli.Action(func(cmd *cobra.Command, args []string) error { return r.run(cmd, args[0]) }),
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&r.worlds, "world", nil,
		"use the world in `DIR`; repeat it for each version that the shard ran (default the demo world)")
	flags.IntVar(&r.stop, "stop", 0, "stop after the step with this `NUMBER`, from 1 (default the last)")
	flags.StringVar(&r.entity, "entity", "", "then print the entities with this `NAME` or id, as JSON")
	return cmd
}

func (r *replayer) run(cmd *cobra.Command, path string) error {
	if r.stop < 0 {
		return cli.Usage(errors.New("--stop must be the number of a step, from 1"))
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	player, err := replay.NewPlayer(file, r.loaders(), r.game.extensions())
	if err != nil {
		return fmt.Errorf("cannot replay %s: %w", path, err)
	}
	log := cmd.ErrOrStderr()
	if build := player.Header.Build; build != cli.DescribeBuild() {
		fmt.Fprintf(log, "It was recorded by another build: %s\n", cli.EscapeControls(build, ""))
	}
	for err == nil && (r.stop == 0 || player.Steps < r.stop) {
		err = errors.Join(player.Next(), cmd.Context().Err())
	}
	if crash, ok := errors.AsType[*replay.Panic](err); ok {
		fmt.Fprintln(log, crash.Stack)
		return err
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	fmt.Fprintf(log, "%d steps of %s, over %v, did what was recorded.\n",
		player.Steps, cli.EscapeControls(player.Header.Map.Name, ""), player.Now.Sub(player.First))
	if player.CutShort {
		fmt.Fprintln(log, "The rest of the file is cut short or damaged, and was not run.")
	}
	if player.Steps < r.stop {
		return fmt.Errorf("the recording ends before step %d", r.stop)
	}
	return r.printEntity(cmd.OutOrStdout(), player)
}

func (r *replayer) loaders() (all []replay.Loader) {
	if len(r.worlds) == 0 {
		r.worlds = []string{""}
	}
	for _, dir := range r.worlds {
		all = append(all, func() (*content.World, error) {
			w, _, err := loadWorld(dir)
			return w, err
		})
	}
	return all
}

func (r *replayer) printEntity(out io.Writer, player *replay.Player) error {
	if r.entity == "" {
		return nil
	}
	found := player.Zone.Inspect(r.entity)
	if len(found) == 0 {
		return fmt.Errorf("after step %d no entity has the name or id %q", player.Steps, r.entity)
	}
	return cli.WriteJSON(out, found)
}
