package script

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
)

//go:embed annotations/*.lua
var annotationFiles embed.FS

// Annotations describes the API to the Lua Language Server. It is also the one declaration of the API's functions
// and events.
var Annotations = func() string {
	const first = "annotations/game.lua"
	names, _ := fs.Glob(annotationFiles, "annotations/*.lua")
	others := slices.DeleteFunc(names, func(name string) bool { return name == first })
	var parts []string
	for _, name := range slices.Insert(others, 0, first) {
		text, _ := annotationFiles.ReadFile(name) // it is embedded
		parts = append(parts, string(text))
	}
	return strings.Join(parts, "\n")
}()
