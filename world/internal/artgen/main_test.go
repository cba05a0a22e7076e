package main

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"os"
	"path"
	"slices"
	"testing"
)

// Pixels are compared rather than bytes, as each release of Go may compress them in its own way.
func samePixels(data []byte, want *image.NRGBA) bool {
	got, err := png.Decode(bytes.NewReader(data))
	if err != nil || got.Bounds() != want.Rect {
		return false
	}
	for y := range want.Rect.Dy() {
		for x := range want.Rect.Dx() {
			if color.NRGBAModel.Convert(got.At(x, y)) != want.NRGBAAt(x, y) {
				return false
			}
		}
	}
	return true
}

// Another processor may round a sample the other way.
func sameSample(a, b byte) bool { return max(a, b)-min(a, b) <= 1 }

func TestTheWorldsHaveWhatTheSourcesMake(t *testing.T) {
	repository := os.DirFS("../../..")
	for folder, made := range folders() {
		for name, content := range made {
			data, err := fs.ReadFile(repository, path.Join(folder, name))
			if err != nil {
				t.Errorf(`%v; run "make generate"`, err)
				continue
			}
			var same bool
			switch path.Ext(name) {
			case ".png":
				same = samePixels(data, content.(*image.NRGBA))
			case ".wav":
				same = slices.EqualFunc(data, content.([]byte), sameSample)
			default: // Git may have changed its line endings
				same = bytes.Equal(bytes.ReplaceAll(data, []byte("\r"), nil), content.([]byte))
			}
			if !same {
				t.Errorf(`%s/%s is not what its sources make; run "make generate"`, folder, name)
			}
		}
		for _, kind := range []string{"art", "sounds"} {
			entries, _ := fs.ReadDir(repository, path.Join(folder, kind))
			for _, entry := range entries {
				if name := path.Join(kind, entry.Name()); made[name] == nil {
					t.Errorf("%s/%s has no source; delete it, or have this program make it", folder, name)
				}
			}
		}
	}
}
