package app

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/tickhold/tickhold/cmd/internal/runfile"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/logging"
	"github.com/tickhold/tickhold/net/accounts"
	"github.com/tickhold/tickhold/net/admin/stafflog"
	"github.com/tickhold/tickhold/net/cluster"
	netserver "github.com/tickhold/tickhold/net/server"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/engine"
	"github.com/tickhold/tickhold/shard/node"
	"github.com/tickhold/tickhold/shard/replay"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/clock"
)

// saveTimeout bounds the last saves. Stopping may take ten seconds, and the rest of those is for a
// commit that is waiting for a locked database to give up.
const saveTimeout = 7 * time.Second

// server is the parts of a running realm, wired together.
type server struct {
	*setup
	game       gameCode
	log        *logging.Logger
	liveConfig *liveConfig
	// adopt is the name of a world that the realm may move to, although it is not the realm's own.
	adopt string

	db       *store.DB
	staffLog *stafflog.Log
	// recordings is nil unless shards are recorded.
	recordings *replay.Folder
	// On PostgreSQL, self is this node. Only one that may have others beside it has a bus.
	self      store.Member
	bus       *cluster.Bus
	node      *node.Node
	gate      *netserver.Gateway
	accounts  *accounts.Service
	residents *netserver.Residents
	metrics   *prometheus.Registry
	run       runfile.Run
	keyring   netserver.Keyring
	// closers undoes what start has done so far, the last first.
	closers []func() error
}

// start brings the realm up, unless waiting ends while it waits for the database or for other
// nodes. Call stop even if it fails.
func (s *server) start(waiting context.Context) (err error) {
	ctx := context.WithoutCancel(waiting)
	// Everything that commonly fails comes before the first log line.
	if err := s.openDatabase(waiting); err != nil {
		return err
	}
	orphaned, err := s.checkEdit(ctx, s.world)
	if err != nil {
		return err
	}
	if err := errors.Join(runfile.Remove(s.Server.Data), s.loadSecrets(), s.loadCertificate(s.TLS)); err != nil {
		return err
	}
	s.staffLog, err = stafflog.Open(s.Server.Data, s.db.StaffLog, s.log.Named("admin"))
	if err != nil {
		return err
	}
	if err := s.openRecordings(); err != nil {
		return err
	}
	game, page, api, err := s.listenAll(ctx)
	if err != nil {
		return err
	}
	for _, problem := range s.report.Problems {
		s.log.Named("world").Warn(inFolder(s.Server.World, problem).String())
	}
	for _, notice := range orphaned {
		s.log.Named("world").Warn(notice)
	}
	for _, notice := range append(s.Notices, s.db.Notices...) {
		s.log.Named("server").Warn(notice)
	}

	s.metrics = prometheus.NewRegistry()
	s.metrics.MustRegister(collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	s.log.Register(s.metrics)
	realm, changes := s.nodeConfig(), make(chan struct{}, 1)
	if s.Database.URL == "" {
		err = s.startAlone(ctx, realm)
	} else {
		err = s.startMember(waiting, realm, changes)
	}
	if err != nil {
		return err
	}
	s.onStop(func() error {
		ctx, cancel := context.WithTimeout(ctx, saveTimeout)
		defer cancel()
		defer s.staffLog.Finish(ctx) // it gets whatever time the saves leave
		return s.node.Stop(ctx)
	})
	if s.bus != nil {
		select { // until the first renewal of its lease, it knows no other node to show or to ask
		case <-changes:
			s.announceNode(waiting)
		case <-s.node.Failed():
		case <-waiting.Done():
		}
	}
	gatewayConfig := s.gatewayConfig(game.Addr(), page.Addr())
	s.addAccounts(&gatewayConfig)
	if s.gate, err = netserver.Start(gatewayConfig, game); err != nil {
		return err
	}
	s.onStop(s.gate.Close)
	s.runAccounts(ctx)
	running, stopRunning := context.WithCancel(ctx)
	s.onStop(noError(stopRunning))
	if s.bus != nil {
		s.showNodes()
		go s.followNodes(running, changes)
	}
	s.node.WatchBacklog(s.gate.Backlog)
	s.startResidents(gatewayConfig)
	if s.bus != nil {
		s.shareOverrides(ctx)
	}
	s.run.ConfigFiles = s.Files
	s.startHTTPRequests(ctx)
	s.servePage(page)
	s.serveAdmin(running, api, gatewayConfig.Limits.Connections)

	s.onStop(func() error { return runfile.Remove(s.Server.Data) })
	return runfile.Write(s.Server.Data, s.run)
}

// startAlone starts the node of a realm on SQLite.
func (s *server) startAlone(ctx context.Context, realm node.Config) error {
	if err := s.recordWorld(ctx, s.world); err != nil {
		return err
	}
	clock, err := s.db.Clock.Start(ctx, time.Now())
	if err != nil {
		return fmt.Errorf("cannot set realm time in the database: %w", err)
	}
	s.reportClock(clock)
	realm.Roster.FirstShard, realm.Clock = shard.ID(s.db.StartCount)<<32, node.ClockAt(clock.Now)
	realm.Files = s.db.Files
	ghosts, err := s.db.Characters.Ghosts(ctx, realm.Clock.Now())
	if err != nil {
		return fmt.Errorf("cannot read the corpses from the database: %w", err)
	}
	groups, err := s.db.Characters.Groups(ctx)
	if err != nil {
		return fmt.Errorf("cannot read the parties and guilds from the database: %w", err)
	}
	s.node = node.Start(realm)
	s.node.Send(roster.Restore{Ghosts: ghosts, Groups: groups})
	return nil
}

func (s *server) onStop(closer func() error) { s.closers = append(s.closers, closer) }

// noError adapts a closer that cannot fail.
func noError(closer func()) func() error {
	return func() error {
		closer()
		return nil
	}
}

func (s *server) stop() (err error) {
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer())
	}
	return err
}

func (s *server) nodeConfig() node.Config {
	realm := engine.Config{
		Roster:   roster.Config{World: s.world, Tuning: tuningOf(s.Settings, s.world)},
		TickRate: clock.Rate(s.Shards.TickRate), ViewRate: clock.Rate(s.Shards.ViewRate),
		SearchBudget: s.Shards.SearchBudget, MaxEntries: s.Server.UnsavedEntries, Seed: rand.Uint64(),
		Recordings: s.recordings, Store: s.db.Characters, SharedState: s.db.SharedState, Log: s.log.Logger,
	}
	return node.Config{
		Config: realm, ViewWorkers: s.Shards.ViewWorkers, Extensions: s.game.extensions, Metrics: s.metrics,
	}
}
