package app

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/logging"
	"github.com/tickhold/tickhold/net/admin"
)

// gcPercent is half of Go's own. Play makes little garbage, so memory matters more than collection time.
const gcPercent = 50

// serve runs a realm until a signal comes, or the realm fails.
func serve(cmd *cobra.Command, g gameCode, sources config.Sources, adopt string, watch bool) error {
	began := time.Now()
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	stdout, stderr := cli.QueueOutput(cmd)
	release, err := cli.CaptureOutput(stdout, stderr)
	if err != nil {
		return err
	}
	defer release()
	ctx, stop := cli.Interruptible(cmd.Context())
	defer stop()

	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	defer signal.Stop(hangUps)

	setup, err := loadSetup(sources)
	if err != nil {
		return err
	}
	logger, err := logging.New(setup.Log, stderr)
	if err != nil {
		return err
	}
	defer logger.Close()

	s := &server{setup: setup, game: g, log: logger, adopt: adopt}
	s.liveConfig = &liveConfig{
		warned: s.report.Problems,
		server: s, sources: sources, settings: setup.Settings,
		lastRead: setup.Settings, lastScript: setup.residentScript,
	}
	s.liveConfig.world.Store(setup.world)
	s.liveConfig.page.Store(setup.world.Page)
	if err = s.start(ctx); err == nil && watch {
		err = s.startWatching()
	}
	if err != nil {
		return errors.Join(err, s.stop())
	}
	log := logger.Named("server")
	log.Info("ready", zap.String("world", setup.world.Name), zap.String("listen", s.run.Listen),
		zap.Duration("took", time.Since(began).Round(time.Millisecond)))
	s.announceNewRealm(stdout)
	s.printWelcome(stdout)

	for running := true; running; {
		select {
		case <-hangUps:
			_, _ = s.liveConfig.Reload() // it logs the outcome
		case <-ctx.Done():
			running = false
		case <-s.node.Failed():
			running = false
		}
	}
	log.Info("stopping")
	if err := s.stop(); err != nil {
		return err
	}
	log.Info("stopped, with everyone saved")
	return nil
}

func (s *server) printWelcome(w io.Writer) {
	shards, data := 0, ""
	for _, size := range s.Sizes(s.world) {
		shards += size.Count
	}
	saved := s.Server.Data
	if s.self.ID != 0 {
		saved = fmt.Sprintf("PostgreSQL by the node %q", s.self.Name)
	}
	if s.Server.Data != config.Defaults().Server.Data {
		data = fmt.Sprintf(" --data %q", s.Server.Data)
	}
	watching := ""
	if s.liveConfig.watcher != nil {
		watching = "The world reloads whenever you save a file. A mistake is shown here, and changes nothing.\n"
	}
	fmt.Fprintf(w, `
%q is running: %s in %s, with %s, saved in %s.

  play       %s
  dashboard  %s
  game       %s

To fill it with bots, in another terminal:

  %s run%s --bots 100

%sCtrl-C saves everyone and stops.

`, s.world.Name, count(len(s.world.Maps), "map"), count(shards, "shard"), count(s.Residents.Count, "resident"),
		saved, s.run.PageURL(), admin.Link(s.run.AdminClient().URL(), s.run.AdminToken, admin.DefaultLinkLife),
		s.run.GameEndpoint(false).Address, worldbotPath(), data, watching)
}

// worldbotPath returns how to run worldbot, if it lies beside this program.
func worldbotPath() string {
	dir, _ := filepath.Split(os.Args[0])
	if _, err := os.Stat(dir + "worldbot"); err != nil {
		return "worldbot"
	}
	return dir + "worldbot"
}
