package app

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/watch"
)

// maxScriptEntries bounds the search for the modules of a residents' script, which may lie in any folder.
const maxScriptEntries = 2000

// startWatching has the server reload whenever a file that it has read is saved, until it stops.
func (s *server) startWatching() error {
	log := s.log.Named("server")
	watcher, err := watch.New(s.Server.Data, func(err error) { log.Warn("a file change may be missed", zap.Error(err)) })
	if err != nil {
		return fmt.Errorf("cannot watch for changes: %w", err)
	}
	if s.Server.World == "" {
		log.Warn(`the demo world is built in, so only config files are watched; "worldserver init DIR" writes a world`)
	}
	s.liveConfig.mu.Lock()
	s.liveConfig.watcher = watcher
	s.liveConfig.mu.Unlock()
	// This notes the files, and takes up whatever was saved during the start.
	s.liveConfig.reloadIfChanged()

	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		watcher.Run(ctx, s.liveConfig.reloadIfChanged)
	}()
	s.onStop(func() error {
		cancel()
		<-ended
		return watcher.Close()
	})
	return nil
}

// watchNamedFiles notes the files that settings name, apart from the world.
func watchNamedFiles(watcher *watch.Watcher, settings config.Settings) {
	if watcher == nil {
		return
	}
	for _, file := range []string{settings.TLS.Certificate, settings.TLS.Key, settings.Residents.Script} {
		if file != "" {
			watcher.File(file)
		}
	}
	if settings.Residents.Script == "" {
		return
	}
	root, entries := filepath.Dir(settings.Residents.Script), 0
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error { // loading it reports errors
		entries++
		switch {
		case err != nil || entries > maxScriptEntries:
			return fs.SkipAll
		case entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.IsDir():
			watcher.Folder(path)
		case filepath.Ext(path) == ".lua":
			watcher.File(path)
		}
		return nil
	})
}
