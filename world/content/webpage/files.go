package webpage

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/content/internal/worldfs"
	"github.com/tickhold/tickhold/world/internal/fold"
	"github.com/tickhold/tickhold/world/suggest"
	"github.com/tickhold/tickhold/world/tomlfile"
)

// The limits of a page's files, which the server keeps in memory.
const (
	maxFiles     = 2000
	maxTotalMiB  = 64
	maxSourceMiB = 4 // for a file that is parsed
)

// fileKind is the start of some media types, and what to call a file of those types.
type fileKind struct{ prefix, name string }

var (
	imageFile  = fileKind{"image/", "a .png, .svg, .jpg, .gif, .webp, .avif or .ico file"}
	styleFile  = fileKind{"text/css", "a .css file"}
	scriptFile = fileKind{"text/javascript", "a .js or .mjs file"}
)

const jsonType = "application/json"

// mediaTypes lists all that may be served.
var mediaTypes = map[string]string{
	".js": "text/javascript; charset=utf-8", ".mjs": "text/javascript; charset=utf-8",
	".css": "text/css; charset=utf-8", ".json": jsonType,
	".png": "image/png", ".svg": "image/svg+xml", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif",
	".webp": "image/webp", ".avif": "image/avif", ".ico": "image/x-icon",
	".woff2": "font/woff2", ".woff": "font/woff", ".ttf": "font/ttf", ".otf": "font/otf",
	".ogg": "audio/ogg", ".mp3": "audio/mpeg", ".wav": "audio/wav",
}

func typeOf(name string) string { return mediaTypes[strings.ToLower(path.Ext(name))] }

func (k fileKind) has(name string) bool { return strings.HasPrefix(typeOf(name), k.prefix) }

// addNamed adds the file that a key of [page] names, and returns its path.
func (r *reader) addNamed(key, name string, kind fileKind, at Place) string {
	if name == "" {
		return ""
	}
	if !kind.has(name) {
		r.fail(at, "page.%s: %q must be %s", key, name, kind.name)
	} else if err := r.add(path.Clean(name)); err != nil {
		r.fail(at, "page.%s: %q %v", key, name, err)
	}
	return path.Clean(name)
}

// addMatches adds the files that fit a pattern. It leaves out JSON, as maps and the server's own data are that.
func (r *reader) addMatches(pattern string, at Place) {
	matches, err := worldfs.AnyCase{Exact: r.folder}.Glob(pattern)
	matches = slices.DeleteFunc(matches, func(name string) bool { return typeOf(name) == "" || typeOf(name) == jsonType })
	if err != nil {
		r.fail(at, "page.files: %q is not a valid file pattern", pattern)
	} else if len(matches) == 0 {
		r.warn(at, "page.files: no image, font, sound, stylesheet or JavaScript file matches %q", pattern)
	}
	for _, name := range matches {
		if err := r.add(name); err != nil {
			r.fail(at, "page.files: %q %v", name, err)
			return
		}
	}
}

// add makes a file public, with all that it refers to. An error is the end of a sentence about the file.
func (r *reader) add(name string) error {
	if _, added := r.page.Files[name]; added {
		return nil
	}
	if typeOf(name) == "" {
		return errors.New("is not served, as it is no image, font, sound, .css, .js, .mjs or .json file")
	}
	if len(r.page.Files) == maxFiles {
		return fmt.Errorf("is one too many, as a page has at most %d files", maxFiles)
	}
	isSource := styleFile.has(name) || scriptFile.has(name)
	data, err := r.read(name, isSource)
	if err != nil {
		return err
	}
	r.page.Files[name] = File{typeOf(name), data, sha256.Sum256(data)}

	var references []reference
	if styleFile.has(name) {
		references = referencesOfStyle(data)
	} else if scriptFile.has(name) {
		references = r.referencesOfScript(name, data)
	}
	for _, ref := range references {
		if err := r.follow(name, ref); err != nil {
			r.warn(Place{name, ref.line}, "%q %v", ref.address, err)
		}
	}
	return nil
}

// follow adds the file that another refers to.
func (r *reader) follow(from string, ref reference) error {
	address, err := url.Parse(ref.address)
	switch {
	case strings.HasPrefix(strings.ToLower(ref.address), "data:") && !ref.imported:
		return nil
	case err != nil:
		return errors.New(`is not a valid address; write a "%" in a name as "%25"`)
	case address.Scheme != "" || address.Host != "":
		return errors.New("is not loaded, as the page loads nothing from other sites; copy it into the world's folder")
	case address.Path == "" || !ref.imported && strings.HasSuffix(address.Path, "/"):
		return nil // a part of the page, or the folder of names that a module works out
	case path.IsAbs(address.Path):
		return errors.New("is not loaded; write its path from the folder of this file")
	case ref.imported && !strings.HasPrefix(address.Path, "./") && !strings.HasPrefix(address.Path, "../"):
		return errors.New(`cannot be imported; write the path of a file, starting with "./" or "../"`)
	case ref.imported && path.Ext(address.Path) == "":
		return errors.New(`cannot be imported; write the file's whole name, with ".js"`)
	}
	return r.add(path.Join(path.Dir(from), address.Path))
}

// read returns a file. Text is returned as UTF-8.
func (r *reader) read(name string, isText bool) ([]byte, error) {
	name, size, err := r.find(name)
	switch {
	case err != nil:
		return nil, err
	case isText && size > maxSourceMiB<<20:
		return nil, fmt.Errorf("is larger than %d MiB; split it", maxSourceMiB)
	case r.size+size > maxTotalMiB<<20:
		return nil, fmt.Errorf("makes the page's files larger than %d MiB together", maxTotalMiB)
	}
	r.size += size
	data, err := fs.ReadFile(r.folder, name)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	if isText {
		data = tomlfile.UTF8(data)
	}
	return data, nil
}

// find returns the name of a file as the folder spells it. It goes part by part, to pass through no link.
func (r *reader) find(name string) (found string, size int64, err error) {
	if !fs.ValidPath(name) {
		return "", 0, errors.New("is outside the world's folder; move it inside, and write its path from there")
	}
	var entry fs.DirEntry
	found = "."
	for part := range strings.SplitSeq(name, "/") {
		if strings.HasPrefix(part, ".") {
			return "", 0, errors.New("is hidden, as a name in its path starts with a dot; rename it")
		}
		if entry, err = r.findEntry(found, part); err != nil {
			return "", 0, err
		}
		found = path.Join(found, entry.Name())
		if entry.Type()&^fs.ModeDir != 0 {
			return "", 0, fmt.Errorf("is not served, as %s is a link or a device; put a copy in its place", found)
		}
	}
	info, err := entry.Info()
	if err != nil || info.IsDir() {
		return "", 0, errors.New("is not a file")
	}
	return found, info.Size(), nil
}

// findEntry prefers the exact name, and else takes it in any case.
func (r *reader) findEntry(dir, name string) (fs.DirEntry, error) {
	entries, read := r.listings[dir]
	if !read {
		entries, _ = fs.ReadDir(r.folder, dir) // what cannot be listed is empty
		r.listings[dir] = entries
	}
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name }); i >= 0 {
		return entries[i], nil
	}
	var names []string
	for _, entry := range entries {
		if fold.Key(entry.Name()) == fold.Key(name) {
			return entry, nil
		}
		names = append(names, entry.Name())
	}
	if nearest, near := suggest.Nearest(name, names); near {
		return nil, fmt.Errorf("does not exist; did you mean %q?", nearest)
	}
	return nil, errors.New("does not exist")
}
