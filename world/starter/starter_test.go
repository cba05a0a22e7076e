package starter_test

import (
	"bytes"
	"io/fs"
	"os"
	"testing"

	"github.com/tickhold/tickhold/world/demo"
	"github.com/tickhold/tickhold/world/starter"
)

func TestImagesAndSoundsAreWrittenByteForByte(t *testing.T) {
	homestead, err := starter.Find("homestead")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if _, err := homestead.Write(dir, ""); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		from            fs.FS
		pattern, folder string
	}{
		{os.DirFS("templates/homestead"), "art/*.png", ""},
		{os.DirFS("templates/homestead"), "sounds/*.wav", ""},
		{demo.Files(), "*.png", "tilesets/"},
	} {
		names, _ := fs.Glob(c.from, c.pattern)
		if len(names) == 0 {
			t.Errorf("there is no %s", c.pattern)
		}
		for _, name := range names {
			want, _ := fs.ReadFile(c.from, name)
			if got, err := fs.ReadFile(os.DirFS(dir), c.folder+name); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%s has %d bytes, and differs from its source of %d (%v)", name, len(got), len(want), err)
			}
		}
	}
}
