package scenario

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/sketch"
)

// worldFiles returns the world's folder, with the sketch and the patches over it.
func (s *stage) worldFiles() (fs.FS, *sketch.Sketch) {
	drawn, err := sketch.Parse(s.sketch)
	if mistake, ok := errors.AsType[*sketch.Error](err); ok {
		s.failInSketch(mistake.Line, mistake.Message)
	}
	if s.options.Files == nil {
		return overlay{s.patched, drawn.World()}, drawn
	}
	return overlay{s.patched, overlay{drawn.Files, s.options.Files}}, drawn
}

func (s *stage) loadWorld() *content.World {
	files, drawn := s.worldFiles()
	if s.Realm == nil && s.options.World != nil && len(drawn.Files) == 0 {
		return s.options.World
	}
	w, report := loader.Load(files)
	if w != nil {
		return w
	}
	problem := report.Filter(loader.Error)[0]
	if line := drawn.Line(problem.File, problem.Line); line > 0 {
		s.failInSketch(line, problem.String())
	}
	problem.File = filepath.Join(s.options.Dir, problem.File)
	s.fail("the world does not load: %s", problem)
	return nil
}

// failInSketch blames a line of the sketch, unless a step has since changed that.
func (s *stage) failInSketch(line int, message string) {
	if s.Realm == nil {
		s.line = line
	}
	s.fail("%s", message)
}

// overlay is some files over a folder.
type overlay struct {
	top   fstest.MapFS
	below fs.FS
}

func (o overlay) Open(name string) (fs.File, error) {
	if o.top[name] != nil {
		return o.top.Open(name)
	}
	file, err := o.below.Open(name)
	if _, topErr := o.top.Stat(name); err != nil && topErr == nil {
		return o.top.Open(name)
	}
	return file, err
}

func (o overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(o.below, name)
	added, topErr := o.top.ReadDir(name)
	if topErr != nil {
		return entries, err
	}
	byName := func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }
	entries = append(added, entries...)
	slices.SortStableFunc(entries, byName)
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return byName(a, b) == 0 }), nil
}
