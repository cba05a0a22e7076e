package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/tomlfile"
)

const (
	defaultFile = "worldserver.toml"
	envPrefix   = "TICKHOLD_"
	// includeKey is not a setting. At the top of a file, it names the files to read next.
	includeKey = "include"
)

// Sources is where settings come from, beside the defaults.
type Sources struct {
	// Files are read in order. With none, worldserver.toml in Folder is read if it exists.
	Files  []string
	Folder string
	// Reading, if set, is told of each file before it is looked for.
	Reading func(path string)
	// Environment is as [os.Environ] returns it.
	Environment []string
	Flags       []Flag
}

// Flag is a setting from the command line.
type Flag struct {
	// Typed is the flag as an error should show it, and Setting is "KEY=VALUE".
	Typed, Setting string
}

// layer is the values from one source.
type layer struct {
	values map[string]any
	// where returns the place that set a key, for a message.
	where func(tomlfile.Path) string
	// file is empty for a variable or a flag.
	file string
	// dir is what its paths count from, unless that is the working folder.
	dir string
	// notices says what was skipped.
	notices []string
}

func (s Sources) layers() (layers []layer, err error) {
	add := func(l layer, failure error) {
		err = errors.Join(err, failure)
		if failure == nil {
			layers = append(layers, l)
		}
	}
	files := s.Files
	if len(files) == 0 {
		file := filepath.Join(s.Folder, defaultFile)
		if _, statErr := s.stat(file); !errors.Is(statErr, fs.ErrNotExist) {
			files = []string{file}
		}
	}
	for _, file := range files {
		read, failure := s.fileLayers(file, nil)
		layers, err = append(layers, read...), errors.Join(err, failure)
	}
	for _, variable := range slices.Sorted(slices.Values(s.Environment)) {
		// A name with no section is some other program's, such as a container's TICKHOLD_PORT.
		name, value, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, envPrefix) && strings.Contains(name, "__") {
			add(valueLayer(name, strings.Split(strings.ToLower(name[len(envPrefix):]), "__"), value), nil)
		}
	}
	for _, flag := range s.Flags {
		add(flagLayer(flag))
	}
	return layers, err
}

func (s Sources) stat(file string) (fs.FileInfo, error) {
	if s.Reading != nil {
		s.Reading(file)
	}
	return os.Stat(file)
}

// fileLayers reads a file, and then those that it includes. Outer is the files that have led to it.
func (s Sources) fileLayers(file string, outer []fs.FileInfo) ([]layer, error) {
	if self, statErr := s.stat(file); statErr == nil {
		outer = append(slices.Clip(outer), self)
	}
	l, err := fileLayer(file)
	if err != nil {
		return nil, err
	}
	l.file = file
	layers := []layer{l}
	names, where, err := l.takeIncludes()
	for _, name := range names {
		path := l.anchor(name)
		switch info, statErr := s.stat(path); {
		case errors.Is(statErr, fs.ErrNotExist):
			err = errors.Join(err, fmt.Errorf("%s: it includes %s, which does not exist", where, path))
		case slices.ContainsFunc(outer, func(o fs.FileInfo) bool { return os.SameFile(o, info) }):
			err = errors.Join(err, fmt.Errorf("%s: it includes %s, which leads back to this file", where, path))
		default:
			included, failure := s.fileLayers(path, outer)
			layers, err = append(layers, included...), errors.Join(err, failure)
		}
	}
	return layers, err
}

// takeIncludes removes the key "include" from a layer, and returns the files that it names and where it was.
func (l layer) takeIncludes() (names []string, where string, err error) {
	for _, key := range slices.Sorted(maps.Keys(l.values)) {
		if !strings.EqualFold(strings.TrimSpace(key), includeKey) {
			continue
		}
		where = l.where(tomlfile.Path{key})
		values, isList := l.values[key].([]any)
		if !isList {
			values = []any{l.values[key]}
		}
		delete(l.values, key)
		for _, value := range values {
			name, _ := value.(string)
			if strings.TrimSpace(name) == "" {
				return nil, where, fmt.Errorf(`%s: include must list files, such as ["tuned.toml"]`, where)
			}
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names, where, nil
}

func fileLayer(file string) (layer, error) {
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		return layer{}, fmt.Errorf("%s: cannot read the config: it is a directory; name a file, such as %s",
			file, filepath.Join(file, "worldserver.toml"))
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return layer{}, fmt.Errorf("%s: cannot read the config: %w", file, cmp.Or(errors.Unwrap(err), err))
	}
	if text := tomlfile.UTF8(data); isPlayerbot(file, text) {
		return playerbotLayer(file, string(text))
	}
	doc, syntax := tomlfile.Parse(data)
	if syntax != nil {
		return layer{}, fmt.Errorf("%s:%d: %s", file, syntax.Line, syntax.Message)
	}
	where := func(path tomlfile.Path) string { return fmt.Sprintf("%s:%d", file, doc.Line(path)) }
	return layer{values: doc.Values, dir: filepath.Dir(file), where: where}, nil
}

func flagLayer(flag Flag) (layer, error) {
	key, value, ok := strings.Cut(flag.Setting, "=")
	key = strings.TrimSpace(key)
	if !ok || key == "" {
		return layer{}, fmt.Errorf("%s: write it as KEY=VALUE, such as shards.count=2", flag.Typed)
	}
	return valueLayer(flag.Typed, splitKey(key), value), nil
}

// splitKey splits a dotted key. The names of maps and loggers may hold dots of
// their own, with or without quotes around them.
func splitKey(key string) tomlfile.Path {
	if rest, ok := strings.CutPrefix(key, "shards.maps."); ok {
		if dot := strings.LastIndex(rest, "."); dot >= 0 {
			return tomlfile.Path{"shards", "maps", strings.Trim(rest[:dot], `"'`), rest[dot+1:]}
		}
	}
	for _, table := range []tomlfile.Path{{"log", "levels"}, {"cluster", "pins"}} {
		if name, ok := strings.CutPrefix(key, table.String()+"."); ok {
			return append(table, strings.Trim(name, `"'`))
		}
	}
	return strings.Split(key, ".")
}

func valueLayer(source string, path tomlfile.Path, value string) layer {
	values := map[string]any{path[len(path)-1]: tomlfile.Text(value)}
	for _, key := range slices.Backward(path[:len(path)-1]) {
		values = map[string]any{key: values}
	}
	return layer{values: values, where: func(tomlfile.Path) string { return source }}
}

// table returns the table at a path of the layer, in any case, or nil.
func (l layer) table(path ...string) map[string]any {
	table := l.values
	for _, key := range path {
		outer := table
		table = nil
		for _, typed := range slices.Sorted(maps.Keys(outer)) {
			if strings.EqualFold(typed, key) {
				table, _ = outer[typed].(map[string]any)
			}
		}
	}
	return table
}

// anchorPaths makes the paths in a file count from the working folder, as all others do.
func (l layer) anchorPaths() {
	for _, key := range [][2]string{
		{"server", "world"}, {"server", "data"}, {"log", "file"}, {"tls", "certificate"}, {"tls", "key"},
		{"nats", "credentials"}, {"nats", "ca"}, {"nats", "certificate"}, {"nats", "key"}, {"residents", "script"},
	} {
		table := l.table(key[0])
		path, _ := table[key[1]].(string)
		path = strings.TrimSpace(path)
		if path != "" {
			table[key[1]] = l.anchor(path)
		}
	}
}

func (l layer) anchor(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(l.dir, strings.ReplaceAll(path, `\`, "/"))
}
