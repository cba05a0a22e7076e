package app

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
	"github.com/tickhold/tickhold/net/botscript"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/demo"
)

// setup is the settings and the world, checked against each other.
type setup struct {
	*config.Config
	world  *content.World
	report *loader.Report
	// residentScript is nil if residents run none.
	residentScript *botscript.Script
}

func loadSetup(sources config.Sources) (*setup, error) {
	c, err := config.Load(sources)
	if err != nil {
		return nil, cli.Usage(err)
	}
	s := &setup{Config: c}
	if s.world, s.report, err = loadWorld(c.Server.World); err != nil {
		return nil, err
	}
	if err = c.CheckMaps(s.world); err != nil {
		return nil, cli.Usage(err)
	}
	if s.residentScript, err = loadResidentScript(c.Residents); err != nil {
		return nil, err
	}
	return s, nil
}

// loadResidentScript returns nil if the settings name none.
func loadResidentScript(settings config.Residents) (*botscript.Script, error) {
	if settings.Script == "" {
		return nil, nil
	}
	script, err := botscript.Load(settings.Script)
	if err != nil {
		return nil, fmt.Errorf("residents.script: %w", err)
	}
	return script, nil
}

// loadWorld loads the world in dir, and tells its first error if it has any.
func loadWorld(dir string) (*content.World, *loader.Report, error) {
	files, err := worldFiles(dir)
	if err != nil {
		return nil, nil, err
	}
	return loadWorldFrom(dir, files, loader.Load)
}

// loadFunc is [loader.Load] or [loader.LoadDraft].
type loadFunc func(fs.FS) (*content.World, *loader.Report)

func loadWorldFrom(dir string, files fs.FS, load loadFunc) (*content.World, *loader.Report, error) {
	w, report := load(files)
	if w != nil {
		return w, report, nil
	}
	problems, more := report.Filter(loader.Error), ""
	if len(problems) > 1 {
		more = fmt.Sprintf(" (and %d more, which \"worldserver check %s\" lists)", len(problems)-1, dir)
	}
	return nil, nil, fmt.Errorf("cannot load the world: %s%s", inFolder(dir, problems[0]), more)
}

// worldFiles returns the folder dir, or the demo world's for "".
func worldFiles(dir string) (fs.FS, error) {
	if dir == "" {
		return demo.Files(), nil
	}
	switch info, err := os.Stat(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("the world's folder %s does not exist", dir)
	case err != nil:
		return nil, fmt.Errorf("cannot read the world: %w", err)
	case !info.IsDir():
		return nil, fmt.Errorf("%s is a file; a world is the folder that holds world.toml", dir)
	}
	return loader.Folder(dir), nil
}

// inFolder returns p with a path that an editor can open.
func inFolder(dir string, p loader.Problem) loader.Problem {
	p.File = filepath.Join(dir, p.File)
	return p
}
