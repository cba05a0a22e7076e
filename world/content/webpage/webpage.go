// Package webpage reads what a world adds to the game's page: the table [page] of world.toml, the files that it names,
// and the files that those refer to. All of them are read at once, so that a request is answered from a [Page] and
// never reaches the world's folder.
package webpage

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"strconv"
)

// Declarations describes the API of a page's module, in TypeScript. The page is compiled against it.
//
//go:embed page.d.ts
var Declarations string

// Config is the schema of [page].
type Config struct {
	Title      string `toml:"title"`
	Logo       string `toml:"logo" text:"path"`
	Stylesheet string `toml:"stylesheet" text:"path"`
	Module     string `toml:"module" text:"path"`
	// Files has patterns for the files whose names a module works out as it runs.
	Files []string `toml:"files" text:"path"`
	// Language is for the browsers that prefer none of those in Words.
	Language string `toml:"language"`
	// Words has the file of each language.
	Words map[string]string `toml:"words" text:"path"`
}

// Page is all that a world adds to the game's page. It never changes.
type Page struct {
	// Title is empty if the world's name serves.
	Title string
	// These are keys of Files, or empty.
	Logo, Stylesheet, Module string
	// Files is all that may be served, by path.
	Files map[string]File
	// Languages is never empty. The first is for the browsers that prefer none of them.
	Languages []Language
	// Digest is the same for two pages only if all of the above is.
	Digest [sha256.Size]byte
}

// File is a file that the page may load.
type File struct {
	Type string
	Data []byte `json:"-"`
	Hash [sha256.Size]byte
}

// Problem is a mistake in a file.
type Problem struct {
	// Fatal keeps the world from loading.
	Fatal bool
	Place
	Message string
}

// Place is a line of one of the world's files.
type Place struct {
	File string
	Line int
}

// reader holds the state of one call of [Read].
type reader struct {
	folder   fs.FS
	page     *Page
	module   string                   // the path of the file that the page starts
	size     int64                    // of all that has been read
	listings map[string][]fs.DirEntry // by folder
	problems []Problem
}

// Read reads the page of the world in folder. The function at returns the place of a key of [page].
func Read(folder fs.FS, config Config, at func(key ...string) Place) (*Page, []Problem) {
	r := &reader{folder: folder, page: &Page{Title: config.Title, Files: map[string]File{}}}
	r.module, r.listings = path.Clean(config.Module), map[string][]fs.DirEntry{}
	r.page.Logo = r.addNamed("logo", config.Logo, imageFile, at("logo"))
	r.page.Stylesheet = r.addNamed("stylesheet", config.Stylesheet, styleFile, at("stylesheet"))
	r.page.Module = r.addNamed("module", config.Module, scriptFile, at("module"))
	for i, pattern := range config.Files {
		r.addMatches(pattern, at("files", strconv.Itoa(i+1)))
	}
	r.readLanguages(cmp.Or(config.Language, "en"), config.Words, at)

	encoded, _ := json.Marshal(r.page) // it has only strings and numbers
	r.page.Digest = sha256.Sum256(encoded)
	return r.page, r.problems
}

func (r *reader) fail(at Place, format string, args ...any) {
	r.problems = append(r.problems, Problem{true, at, fmt.Sprintf(format, args...)})
}

func (r *reader) warn(at Place, format string, args ...any) {
	r.problems = append(r.problems, Problem{false, at, fmt.Sprintf(format, args...)})
}
