package app

import (
	"slices"
	"sync"
	"sync/atomic"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/cmd/internal/runfile"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/watch"
	"github.com/tickhold/tickhold/net/admin"
	"github.com/tickhold/tickhold/net/botscript"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/content/webpage"
	"github.com/tickhold/tickhold/world/zoneio"
)

// liveConfig is the settings and the world in force in a running server. It implements [admin.Settings].
type liveConfig struct {
	server  *server
	sources config.Sources

	mu       sync.Mutex
	settings config.Settings
	adjusted overrides
	// warned has the problems of the world in force that have been logged.
	warned []loader.Problem
	// watcher is nil without --watch. The rest is what the latest load read, and whether it was refused.
	watcher    *watch.Watcher
	lastRead   config.Settings
	lastScript *botscript.Script
	refused    bool
	world      atomic.Pointer[content.World] // changed only with mu held
	page       atomic.Pointer[webpage.Page]  // it can change while the world stays
	reloads    atomic.Uint64                 // counts those that were not refused
}

func tuningOf(s config.Settings, w *content.World) roster.Tuning {
	return roster.Tuning{
		Maps: s.Sizes(w), Linger: s.Shards.Linger, FightGrace: s.Shards.FightGrace, LinkGrace: s.Shards.LinkGrace,
		Social: roster.Social(s.Social), Dungeons: roster.Dungeons(s.Dungeons), Pins: s.Cluster.Pins,
		Settings: zoneio.Settings{
			Death: zoneio.DeathConfig(s.Death), ShardCooldown: s.Shards.ChangeCooldown, ViewBytes: s.Shards.ViewBytes,
		},
	}
}

func (l *liveConfig) Reload() (admin.Reloaded, error) { return l.reload(true) }

// reloadIfChanged only logs new warnings if the files mean what they did. Otherwise it logs the outcome.
func (l *liveConfig) reloadIfChanged() { _, _ = l.reload(false) }

// readWorld loads the world, and has the watcher note its files.
func (l *liveConfig) readWorld() (*content.World, *loader.Report, error) {
	dir := l.settings.Server.World
	if dir == "" || l.watcher == nil {
		return loadWorld(dir)
	}
	l.watcher.File(dir)
	files, err := worldFiles(dir)
	if err != nil {
		return nil, nil, err
	}
	files, stop := l.watcher.Files(dir, files)
	defer stop()
	return loadWorldFrom(dir, files, loader.LoadDraft)
}

func (l *liveConfig) reload(always bool) (admin.Reloaded, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	log := l.server.log.Named("server")
	l.watcher.BeginLoad()
	sources := l.sources
	sources.Reading = l.watcher.File
	read, err := config.Load(sources)
	var (
		w        *content.World
		report   *loader.Report
		orphaned []string
		script   *botscript.Script
	)
	if err == nil {
		watchNamedFiles(l.watcher, read.Settings)
		w, report, err = l.readWorld()
	}
	if err == nil {
		err = read.CheckMaps(w)
	}
	if err == nil {
		script, err = loadResidentScript(read.Residents)
	}
	if err == nil {
		err = l.renewCertificate(read.TLS)
	}
	if err == nil && w.Digest != l.world.Load().Digest {
		orphaned, err = l.server.followEdit(w)
	}
	if err != nil {
		l.refused = true
		log.Error("cannot reload; nothing was changed", zap.Error(err))
		return admin.Reloaded{}, err
	}
	l.reloads.Add(1)
	samePage := w.Page.Digest == l.page.Load().Digest
	same := w.Digest == l.world.Load().Digest && samePage && len(l.lastRead.Changes(read.Settings)) == 0 &&
		script.Same(l.lastScript)
	if w.Digest != l.world.Load().Digest || !samePage {
		l.warned = nil
	}
	notices := l.warnOfWorld(report.Problems, orphaned)
	if same && !always && !l.refused {
		return admin.Reloaded{}, nil
	}
	l.lastRead, l.lastScript, l.refused = read.Settings, script, false
	next := l.settings.WithLive(read.Settings)
	done := admin.Reloaded{
		Changed: l.settings.Changes(next), NeedRestart: next.Changes(read.Settings),
		Notices: slices.Concat(read.Notices, notices),
	}
	for _, notice := range read.Notices {
		log.Warn(notice)
	}
	was := l.world.Load()
	if w.Digest != was.Digest {
		done.Changed = append(done.Changed, worldChanges(was, w)...)
		l.server.gate.SetWorld(w)
		l.world.Store(w)
	}
	if !samePage {
		done.Changed = append(done.Changed, "the page")
		l.page.Store(w.Page)
	}
	isNew := l.server.residents.SetScript(script)
	if isNew {
		done.Changed = append(done.Changed, "the residents' script")
		done.Notices = append(done.Notices, script.Warnings()...)
	}
	log.Info("reloaded", zap.Strings("changed", done.Changed))
	if len(done.NeedRestart) > 0 {
		log.Warn("some settings need a restart", zap.Strings("settings", done.NeedRestart))
	}
	l.adjusted = overrides{}
	l.noteConfigFiles(read.Files)
	return done, l.apply(next)
}

// warnOfWorld logs the problems that are new, and what an edit has orphaned. It returns those lines.
func (l *liveConfig) warnOfWorld(problems []loader.Problem, orphaned []string) (lines []string) {
	for _, problem := range problems {
		if !slices.Contains(l.warned, problem) {
			lines = append(lines, inFolder(l.settings.Server.World, problem).String())
		}
	}
	l.warned, lines = problems, append(lines, orphaned...)
	for _, line := range lines {
		l.server.log.Named("world").Warn(line)
	}
	return lines
}

// noteConfigFiles keeps the list in run.json up to date.
func (l *liveConfig) noteConfigFiles(files []string) {
	s := l.server
	if slices.Equal(files, s.run.ConfigFiles) {
		return
	}
	s.run.ConfigFiles = files
	if err := runfile.Write(s.Server.Data, s.run); err != nil {
		s.log.Named("server").Warn("cannot list the config files in run.json", zap.Error(err))
	}
}

// worldChanges lists what a reload does to each map, and to the characters on it.
func worldChanges(from, to *content.World) []string {
	lines := []string{"the world's files"}
	inherited := map[*content.Map]bool{}
	for _, was := range from.Maps {
		is := to.CurrentMap(was.Name, from.Edition())
		inherited[is] = true
		switch {
		case is == nil:
			lines = append(lines, "map "+was.Name+": gone, so its players go to the start")
		case is != to.Map(was.Name):
			lines = append(lines, "map "+was.Name+": now called "+is.Name+", where its players keep their places")
		case !world.Keeps(from, to, was, is):
			lines = append(lines, "map "+was.Name+": changed, so its players go to new shards")
		}
	}
	for _, is := range to.Maps {
		if !inherited[is] {
			lines = append(lines, "map "+is.Name+": new")
		}
	}
	return lines
}

func (l *liveConfig) renewCertificate(settings config.TLS) error {
	s, was := l.server, l.server.run.Certificate
	if err := s.loadCertificate(settings); err != nil || s.run.Certificate == was {
		return err
	}
	s.log.Named("server").Info("the certificate has changed")
	return runfile.Write(s.Server.Data, s.run)
}

func (l *liveConfig) Residents() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.settings.Residents.Count
}

func (l *liveConfig) SetResidents(count int) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	next, err := l.settings.WithResidents(count)
	if err != nil {
		return err
	}
	l.adjusted.Residents = &count
	return l.apply(next)
}

func (l *liveConfig) Size(m *content.Map) roster.Size {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.settings.Size(m)
}

func (l *liveConfig) Resize(m *content.Map, size roster.Size) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	next, err := l.settings.WithSize(content.Key(m.Name), size)
	if err != nil {
		return err
	}
	l.adjusted = l.adjusted.withSize(m.Name, size)
	return l.apply(next)
}

func (l *liveConfig) apply(next config.Settings) error {
	s := l.server
	l.settings = next
	s.node.Send(roster.Reconfigure{Tuning: tuningOf(next, l.world.Load()), World: l.world.Load()})
	s.residents.SetCount(next.Residents.Count)
	return s.log.SetLevels(next.Log)
}
