package app

import (
	"context"
	"fmt"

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
	if err := s.db.Characters.EachCharacter(ctx, tally.Add); err != nil {
		return nil, fmt.Errorf("cannot read the characters from the database, to see what the edit costs them: %w", err)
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
