package loader_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/klauspost/compress/zstd"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/starter"
	"github.com/tickhold/tickhold/world/worldtest"
)

func smallMap(inside string) string {
	return `<map width="2" height="2" tilewidth="1" tileheight="1">` + inside + `</map>`
}

// bomb returns a map of four cells, whose layer expands to more than loading it may allocate.
func bomb(compression string, compress func(io.Writer) io.WriteCloser) string {
	var packed bytes.Buffer
	w, zeros := compress(&packed), make([]byte, 1<<20)
	for range 2 * refusalMiB {
		_, _ = w.Write(zeros)
	}
	_ = w.Close()
	return smallMap(fmt.Sprintf(`<layer name="collision"><data encoding="base64" compression=%q>%s</data></layer>`,
		compression, base64.StdEncoding.EncodeToString(packed.Bytes())))
}

// refusalMiB is the most that a refusal may allocate in all, which bounds its time too.
const refusalMiB = 24

func refused(t *testing.T, name string, files fs.FS, want string) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	w, report := loader.Load(files)
	runtime.ReadMemStats(&after)
	if got := fmt.Sprint(report.Problems); w != nil || !strings.Contains(got, want) {
		t.Errorf("%s: got %.300s, want %q", name, got, want)
	}
	if spent := (after.TotalAlloc - before.TotalAlloc) >> 20; spent > refusalMiB {
		t.Errorf("%s: the refusal took %d MiB", name, spent)
	}
}

func TestHostileFilesAreRefusedCheaply(t *testing.T) {
	const deep = 11_000 // beyond the limits of the libraries too
	nest := func(open, inside, shut string) string {
		return strings.Repeat(open, deep) + inside + strings.Repeat(shut, deep)
	}
	var covers strings.Builder
	for i := range 200 {
		fmt.Fprintf(&covers, `<object class="spawn" width="%d" height="1000"/>`, 1000-i)
	}
	for name, test := range map[string]struct {
		files map[string]string
		want  string
	}{
		"a wide map": {
			map[string]string{"maps/b.tmx": `<map width="2000000000" height="2"/>`},
			"maps/b.tmx:1: width must be a whole number from 1 to 4096",
		},
		"far chunks": {
			map[string]string{"maps/b.tmx": `<map infinite="1">` +
				`<chunk width="1" height="1"/><chunk x="999999" y="999999" width="1" height="1"/></map>`},
			"a side may have 4096",
		},
		"large objects": {
			map[string]string{"maps/b.tmx": `<map width="1000" height="1000" tilewidth="1" tileheight="1">` +
				`<objectgroup>` + covers.String() + `</objectgroup></map>`},
			"maps/b.tmx:1: its objects cover 180100000 cells",
		},
		"zlib": {
			map[string]string{"maps/b.tmx": bomb("zlib", func(w io.Writer) io.WriteCloser {
				z, _ := zlib.NewWriterLevel(w, 1)
				return z
			})},
			"more tiles than the map's 4 cells",
		},
		"gzip": {
			map[string]string{"maps/b.tmx": bomb("gzip", func(w io.Writer) io.WriteCloser {
				z, _ := gzip.NewWriterLevel(w, 1)
				return z
			})},
			"more tiles than the map's 4 cells",
		},
		"zstd": {
			map[string]string{"maps/b.tmx": bomb("zstd", func(w io.Writer) io.WriteCloser {
				z, _ := zstd.NewWriter(w)
				return z
			})},
			"more tiles than the map's 4 cells",
		},

		"deep XML": {
			map[string]string{"maps/b.tmx": smallMap(nest("<group>", "", "</group>"))},
			"maps/b.tmx:1: elements are nested more than 64 deep",
		},
		"deep JSON": {
			map[string]string{"maps/b.tmj": `{"layers":` + nest("[", "", "]") + "}"},
			"maps/b.tmj:1: values are nested more than 64 deep",
		},
		"deep lists": {
			map[string]string{"mobs.toml": "a = " + nest("[", "", "]")},
			"mobs.toml:1: arrays and inline tables are nested",
		},
		"deep keys": {
			map[string]string{"mobs.toml": "\n" + nest("a.", "a = 1", "")},
			"mobs.toml:2: keys and lists are nested more than 64 deep",
		},
		"deep tables": {
			map[string]string{"scripts/a.lua": "x = " + nest("{", "", "}")},
			"scripts/a.lua:1: blocks or expressions are nested more than 1000 deep",
		},
		"deep blocks": {map[string]string{"scripts/a.lua": nest("do ", "", "end ")}, "nested more than 1000 deep"},
		"a long sum": {
			map[string]string{"scripts/a.lua": "x = " + nest("x + ", "1", "")},
			"nested more than 1000 deep",
		},
		"a large script": {
			map[string]string{"scripts/a.lua": strings.Repeat(" ", 1<<20+1)},
			"scripts/a.lua: the file is larger than 1 MiB",
		},
		"XML entities": {
			map[string]string{"maps/b.tmx": `<!DOCTYPE map [<!ENTITY a "&a;&a;">]>` + smallMap("&a;")},
			"maps/b.tmx:1: broken XML",
		},

		"a cycle of templates": {map[string]string{
			"maps/b.tmx": smallMap(`<objectgroup><object template="a.tx"/></objectgroup>`),
			"maps/a.tx":  `<template><object template="b.tj"/></template>`,
			"maps/b.tj":  `{"type": "template", "object": {"template": "a.tx"}}`,
		}, "maps/b.tmx:1: the templates refer to each other without end: maps/a.tx → maps/b.tj → maps/a.tx"},
		"a cycle of tilesets": {map[string]string{
			"world.toml": "start = { map = 'a', x = 0, y = 0 }\ntiled.collision.tile_property = 'solid'",
			"maps/b.tmx": smallMap(`<tileset firstgid="1" source="a.tsx"/>` +
				`<layer><data encoding="csv">1,1,1,1</data></layer>`),
			"maps/a.tsx": `<tileset source="a.tsx"/>`,
		}, "the tilesets refer to each other without end: maps/a.tsx → maps/a.tsx"},
	} {
		files := worldtest.Files("-- a --\n..")
		for file, text := range test.files {
			files[file] = &fstest.MapFile{Data: []byte(text)}
		}
		refused(t, name, files, test.want)
	}
}

func TestAHugeOrEndlessFileIsNotRead(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "maps", "b.tmx")
	for _, err := range []error{
		os.CopyFS(dir, worldtest.Files("-- a --\n..")), os.WriteFile(file, nil, 0o600), os.Truncate(file, 257<<20),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	refused(t, "huge", loader.Folder(dir), "maps/b.tmx: the file is larger than 256 MiB")
	if os.Remove(file) == nil && os.Symlink(os.DevNull, file) == nil {
		refused(t, "a device", loader.Folder(dir), "maps/b.tmx: it is not a plain file")
	}
}

// FuzzAWorld changes one file of a world that has every kind, and so covers TOML, Lua and the rules of each.
func FuzzAWorld(f *testing.F) {
	dir, sound := f.TempDir(), map[string][]byte{}
	names, err := starter.Write(dir, "")
	if err != nil {
		f.Fatal(err)
	}
	for i, name := range names {
		if sound[name], err = os.ReadFile(filepath.Join(dir, name)); err != nil {
			f.Fatal(err)
		}
		if !strings.HasSuffix(name, ".png") {
			f.Add(uint8(i), sound[name])
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		files := fstest.MapFS{}
		for name, text := range sound {
			files[name] = &fstest.MapFile{Data: text}
		}
		files[names[int(which)%len(names)]].Data = data
		w, report := loader.Load(files)
		if errors := report.Filter(loader.Error); (w == nil) != (len(errors) > 0) {
			t.Errorf("the world is %v, with the errors %v", w != nil, errors)
		}
		for _, p := range report.Problems {
			if line := p.String(); p.File == "" || line != content.Printable(line) {
				t.Errorf("the problem %q has no place, or is not plain text", line)
			}
		}
	})
}
