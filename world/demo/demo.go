// Package demo holds the world that worldserver runs when it is given none: a
// town, a meadow, a forest, the crypt beneath it, and a dungeon.
package demo

import (
	"embed"
	"io/fs"
)

// Its tilesets, and the folders art and sounds, are made by the command world/internal/artgen.
//
//go:embed files
var embedded embed.FS

// Files returns the demo world's folder.
func Files() fs.FS {
	files, _ := fs.Sub(embedded, "files") // fails only for an invalid name
	return files
}
