package app

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tickhold/tickhold/world/content"
)

// identify describes a world that was loaded from dir, which is empty for the demo.
func identify(w *content.World, dir string) *content.Identity {
	if absolute, err := filepath.Abs(dir); dir != "" && err == nil {
		dir = absolute
	}
	return w.Identity(dir)
}

// wrongWorldError refuses a world that is not the one that the realm's characters live in.
func (s *server) wrongWorldError(known, next *content.Identity) error {
	back, other := "--world DIR", "another --data folder"
	if known.Folder != "" {
		back = "--world " + content.Printable(known.Folder)
	} else if known.Title != "" {
		back = "no --world"
	}
	if s.Database.URL != "" {
		other = "another database"
	}
	return fmt.Errorf(`this realm's characters live in %s, and %s is another world
  To run their world, start the server with %s.
  To give the other world a realm of its own, use %s.
  To move the characters to it, start the server once with --adopt-world %q`,
		describeWorld(known), describeWorld(next), back, other, next.Title)
}

func sameWorld(known, next *content.Identity) bool {
	isDemo, wasDemo := next.Folder == "", known.Folder == "" && known.Title != ""
	if isDemo && !wasDemo {
		// --world has most likely been forgotten, so it is not enough that the game grew from a copy of the demo.
		return known.Within(next)
	}
	return known.Related(next)
}

func describeWorld(id *content.Identity) string {
	switch {
	case id.Title == "":
		names := id.MapNames()
		return "a world with the maps " + content.Printable(strings.Join(names[:min(len(names), 5)], ", "))
	case id.Folder == "":
		return fmt.Sprintf("the demo world %q", id.Title)
	}
	return fmt.Sprintf("the world %q", id.Title)
}
