package loader

import (
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/tomlfile"
)

// strayThings are the things whose TOML files are found by their names.
var strayThings = []string{
	"mob", "item", "npc", "quest", "skill", "stat", "class", "faction", "object", "recipe", "container",
}

var (
	// addedEnding matches a name to which an editor has added a second ending, as Notepad does.
	addedEnding = regexp.MustCompile(`(?i)\.(?:toml|lua)(\.(?:txt|toml|lua))$`)
	// handler matches a line of Lua that registers a handler.
	handler = regexp.MustCompile(`(?m)^game\.on\s*\(`)
)

// checkStrayFiles warns of files that seem meant for the world, but are not read because of their name or folder.
// If world.toml lists the files of some sort, the others of that sort are taken to be left out on purpose.
func (c checker) checkStrayFiles() {
	for _, file := range c.unusedFiles() {
		at := source{file: file}
		switch ending := strings.ToLower(path.Ext(file)); {
		case addedEnding.MatchString(file):
			c.report.add(Warning, at, "the file is not read; remove the last %q from its name", path.Ext(file))
		case ending == ".lua" && !c.isListed("scripts") && c.registersHandlers(file):
			c.report.add(Warning, at, "the script is not run; move it to %q, or require it from another script",
				"scripts/"+path.Base(file))
		case ending == ".toml":
			if proper := c.properName(file); proper != "" {
				c.report.add(Warning, at, "the file is not read; to use it, make it %q in the world's folder", proper)
			}
		}
	}
}

// unusedFiles returns the files that were not read, down to two folders deep. It leaves out other worlds' files.
func (c checker) unusedFiles() (files []string) {
	for _, pattern := range []string{"*", "*/*", "*/*/*"} {
		found, _ := c.files.fs.Glob(pattern) // the pattern is valid
		files = append(files, found...)
	}
	otherWorlds := map[string]bool{}
	for _, file := range files {
		if content.Key(path.Base(file)) == manifestFile && path.Dir(file) != "." {
			otherWorlds[path.Dir(file)] = true
		}
	}
	for _, words := range c.manifest.Page.Words {
		c.files.used[content.Key(path.Clean(words))] = true
	}
	return slices.DeleteFunc(files, func(file string) bool {
		folder := path.Dir(file)
		return c.files.used[content.Key(file)] || otherWorlds[folder] || otherWorlds[path.Dir(folder)]
	})
}

func (c checker) isListed(key string) bool {
	return c.manifest.document.Has(tomlfile.Path{key})
}

func (c checker) registersHandlers(file string) bool {
	// After an error, a script may have stopped before it could require this file.
	brokenScript := slices.ContainsFunc(c.report.Filter(Error), func(p Problem) bool {
		return strings.EqualFold(path.Ext(p.File), ".lua")
	})
	if info, err := fs.Stat(c.files.fs, file); brokenScript || err != nil || info.Size() > maxScript<<20 {
		return false
	}
	text, _ := fs.ReadFile(c.files.fs, file) // what cannot be read is empty
	text = tomlfile.UTF8(text)
	return handler.Match(text) && !bytes.HasPrefix(text, []byte("---@meta"))
}

// properName returns the name under which a TOML file would be read, or "" if it seems to have another purpose.
func (c checker) properName(file string) string {
	name := strings.TrimSuffix(content.Key(path.Base(file)), ".toml")
	folder, _, nested := strings.Cut(content.Key(file), "/")
	if name == "art" && !c.files.used[artFile] {
		return artFile
	}
	for _, thing := range strayThings {
		key := content.Plural(thing)
		resembles := func(word string) bool { return word == thing || levenshtein.ComputeDistance(word, key) <= 1 }
		switch {
		case c.isListed(key):
		case nested && resembles(folder):
			return key + "/" + path.Base(file)
		case resembles(name) && c.files.used[key+".toml"]:
			return key + "/" + path.Base(file)
		case resembles(name):
			return key + ".toml"
		}
	}
	return ""
}
