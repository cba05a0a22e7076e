package store

import (
	"context"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
)

// charactersAtOnce is how many one statement reads of all characters, which keeps it within its timeout.
const charactersAtOnce = 1000

// eachCharacter visits all characters in order of id, a page at a time.
func eachCharacter(read func(statement) error, visit func(*world.Character)) error {
	for after := world.CharacterID(0); ; {
		var page []world.Character
		err := read(listing(&page, `WHERE id > ? ORDER BY id LIMIT ?`, after, charactersAtOnce))
		if err != nil || len(page) == 0 {
			return err
		}
		for i := range page {
			after = page[i].ID
			visit(&page[i])
		}
	}
}

// EachCharacter visits the last save of every character. They need not be of one commit.
func (s *Characters) EachCharacter(ctx context.Context, visit func(*world.Character)) error {
	return eachCharacter(func(page statement) error { return s.general.read(ctx, page) }, visit)
}

// UpgradeSaves converts the saves from before format 8, once, taking w for the world that they were made in.
// It must come before any character is loaded to play.
func (s *Characters) UpgradeSaves(ctx context.Context, w *content.World) error {
	return s.general.transact(ctx, func(tx *transaction) error {
		var old int
		if err := tx.run(with(`SELECT old_saves FROM realm` + s.dialect.locking).into(&old)); err != nil || old == 0 {
			return err
		}
		tx.add(with(`UPDATE realm SET old_saves = 0`))
		return eachCharacter(func(page statement) error { return tx.run(page) }, func(c *world.Character) {
			if c.UpgradeSave(w) {
				saveCharacters(tx, []world.Character{*c}, updateCharacter)
			}
		})
	})
}
