package app

import (
	"strings"
	"sync"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/cmd/internal/runfile"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/logging"
	"github.com/tickhold/tickhold/net/admin"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
)

// live is the settings in force in a running server. It implements [admin.Settings].
type live struct {
	server  *server
	sources config.Sources

	mu       sync.Mutex
	settings config.Settings
}

func tuningOf(s config.Settings, w *content.World) roster.Tuning {
	return roster.Tuning{
		Maps: s.Sizes(w), Linger: s.Shards.Linger, FightGrace: s.Shards.FightGrace, LinkGrace: s.Shards.LinkGrace,
		Settings: world.Settings{Death: world.DeathConfig(s.Death), ShardCooldown: s.Shards.ChangeCooldown, ViewBytes: s.Shards.ViewBytes},
	}
}

func (l *live) Reload() (admin.Reloaded, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	log := l.server.log.Named("server")
	read, err := config.Load(l.sources)
	if err == nil {
		err = read.CheckMaps(l.server.world)
	}
	if err == nil {
		err = l.renewCertificate(read.TLS)
	}
	if err != nil {
		log.Error("cannot reload; nothing was changed", zap.Error(err))
		return admin.Reloaded{}, err
	}
	next := l.settings.WithLive(read.Settings)
	done := admin.Reloaded{Changed: l.settings.Changes(next), NeedRestart: next.Changes(read.Settings), Notices: read.Notices}
	log.Info("reloaded", zap.Strings("changed", done.Changed))
	if len(done.NeedRestart) > 0 {
		log.Warn("some settings need a restart", zap.Strings("settings", done.NeedRestart))
	}
	for _, notice := range done.Notices {
		log.Warn(notice)
	}
	return done, l.apply(next)
}

func (l *live) renewCertificate(settings config.TLS) error {
	s, was := l.server, l.server.run.Certificate
	if err := s.loadCertificate(settings); err != nil || s.run.Certificate == was {
		return err
	}
	s.log.Named("server").Info("the certificate has changed")
	return runfile.Write(s.Server.Data, s.run)
}

func (l *live) Residents() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.settings.Residents.Count
}

func (l *live) SetResidents(count int) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	next, err := l.settings.WithResidents(count)
	if err != nil {
		return err
	}
	return l.apply(next)
}

func (l *live) Size(m *content.Map) roster.Size {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.settings.Sizes(l.server.world)[m.Index]
}

func (l *live) Resize(m *content.Map, size roster.Size) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	next, err := l.settings.WithSize(strings.ToLower(m.Name), size)
	if err != nil {
		return err
	}
	return l.apply(next)
}

func (l *live) apply(next config.Settings) error {
	s := l.server
	l.settings = next
	s.node.Send(roster.Reconfigure{Tuning: tuningOf(next, s.world)})
	s.town.SetCount(next.Residents.Count)
	return s.log.SetLevels(logging.Config{Level: next.Log.Level, Levels: next.Log.Levels})
}
