package app

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/orphans"
)

// checkEdit makes w the successor of the realm's world, unless it is another world or has a rename that it does
// not declare. It records nothing, and returns a notice of each thing that saves refer to and that w has dropped.
func (s *server) checkEdit(ctx context.Context, w *content.World) (notices []string, err error) {
	recorded, known, err := s.db.World(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot read from the database which world the realm runs: %w", err)
	}
	w.Succeed(recorded)
	if known == nil {
		return nil, nil
	}
	next := identify(w, s.Server.World)
	adopted := !sameWorld(known, next)
	if adopted && next.Title != s.adopt {
		return nil, s.wrongWorldError(known, next)
	}
	edit := w.EditOf(known)
	if !edit.MayOrphan() {
		return nil, nil
	}
	tally := orphans.New(w, edit)
	if tally.Parcels, err = s.db.SharedState.Parcels(ctx); err != nil {
		return nil, fmt.Errorf("cannot read the mail from the database, to see what the edit would remove: %w", err)
	}
	if err := s.db.Characters.EachCharacter(ctx, tally.Add); err != nil {
		return nil, fmt.Errorf("cannot read the saved characters, to see what the edit would remove: %w", err)
	}
	// Nobody can edit the files of the demo, and an adopted world is known to be another.
	if err := tally.Refusal(); err != nil && !adopted && s.Server.World != "" {
		return nil, err
	}
	return tally.Notices(), nil
}

// recordWorld has the database remember a world that has passed checkEdit. It comes before any character plays in it.
func (s *server) recordWorld(ctx context.Context, w *content.World) error {
	if err := s.db.Characters.UpgradeSaves(ctx, w); err != nil {
		return fmt.Errorf("cannot upgrade the saved characters: %w", err)
	}
	if err := s.db.Accounts.IndexNames(ctx); err != nil {
		return fmt.Errorf("cannot index the names of accounts and characters: %w", err)
	}
	if err := s.db.SetWorld(ctx, identify(w, s.Server.World)); err != nil {
		return fmt.Errorf("cannot record in the database which world the realm runs: %w", err)
	}
	return nil
}

// followEdit checks and records the world that a reload has read.
func (s *server) followEdit(w *content.World) (notices []string, err error) {
	if notices, err = s.checkEdit(context.Background(), w); err != nil {
		return nil, err
	}
	return notices, s.recordWorld(context.Background(), w)
}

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
