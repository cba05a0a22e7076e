package watch

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/fsnotify/fsnotify"
)

func TestWhichEventsMatter(t *testing.T) {
	dir, elsewhere := resolve(t.TempDir()), resolve(t.TempDir())
	for _, err := range []error{
		os.Mkdir(filepath.Join(dir, "data"), 0o700),
		os.WriteFile(filepath.Join(elsewhere, "real.lua"), nil, 0o600),
		os.Symlink(filepath.Join(elsewhere, "real.lua"), filepath.Join(dir, "link.lua")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	w, err := New(filepath.Join(dir, "data"), func(err error) { t.Error(err) })
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	files, stop := w.Files(dir, os.DirFS(dir))
	_, _ = fs.ReadDir(files, ".")
	_, _ = fs.ReadDir(files, "data")
	_, _ = fs.ReadDir(files, "link.lua") // as a pattern such as */*.lua does
	_, _ = fs.ReadFile(files, "link.lua")
	_, _ = fs.ReadFile(files, "lib/missing.lua")
	stop()
	_, _ = fs.ReadFile(files, "later.png")

	for _, c := range []struct {
		folder, name string
		op           fsnotify.Op
		want         bool
	}{
		{dir, "link.lua", fsnotify.Rename, true},
		{elsewhere, "real.lua", fsnotify.Write, true},
		{elsewhere, "other.lua", fsnotify.Create, false},
		{dir, "lib", fsnotify.Create, true},
		{dir, "new.lua", fsnotify.Create, true},
		{dir, "server.log", fsnotify.Write, false},
		{dir, "later.png", fsnotify.Write, false},
		{dir, ".link.lua.swp", fsnotify.Create, false},
		{dir, "link.lua~", fsnotify.Create, false},
		{dir, "data/realm.db-wal", fsnotify.Create, false},
	} {
		if got := w.matters(fsnotify.Event{Name: filepath.Join(c.folder, c.name), Op: c.op}); got != c.want {
			t.Errorf("%v of %s: got %t", c.op, c.name, got)
		}
	}
}
