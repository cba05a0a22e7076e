package loader

import (
	"path"

	"github.com/tickhold/tickhold/world/tiled"
)

// projects finds the Tiled project whose classes a map has.
type projects struct {
	*state
	plain    *tiled.Reader
	byFile   map[string]*tiled.Reader
	byFolder map[string]*tiled.Reader
}

// readerFor returns the reader for the maps in a folder. Their project is the one that world.toml names,
// or else the nearest on the way up to the world's folder, or else one in a folder directly under that.
func (p *projects) readerFor(folder string) *tiled.Reader {
	if named := p.manifest.Tiled.Project; named != "" {
		return p.open(path.Clean(named))
	}
	if p.byFolder[folder] == nil {
		p.byFolder[folder] = p.search(folder)
	}
	return p.byFolder[folder]
}

func (p *projects) search(folder string) *tiled.Reader {
	const pattern = "*.tiled-project"
	found, _ := p.files.fs.Glob(path.Join(folder, pattern)) // a folder's name need not be a valid pattern
	if len(found) == 0 && path.Dir(folder) != folder {
		return p.readerFor(path.Dir(folder))
	}
	if len(found) == 0 {
		found, _ = p.files.fs.Glob("*/" + pattern)
	}
	if len(found) == 0 {
		return p.plain
	}
	if len(found) > 1 {
		p.report.add(Warning, source{file: found[1]},
			"this Tiled project is not read, because %s is; name the right one as tiled.project in world.toml",
			found[0])
	}
	return p.open(found[0])
}

func (p *projects) open(file string) *tiled.Reader {
	if p.byFile[file] == nil {
		reader, err := p.plain.WithProject(file)
		if err != nil {
			p.report.addFaults(Error, err)
			reader = p.plain
		}
		p.byFile[file] = reader
	}
	return p.byFile[file]
}
