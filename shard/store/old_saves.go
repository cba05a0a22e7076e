package store

import (
	"context"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
)

// charactersAtOnce is how many one statement reads of all characters, which keeps it within its timeout.
const charactersAtOnce = 1000

// eachCharacter visits all characters in order of id, a page at a time.
func eachCharacter(read func(stmt.Statement) error, visit func(*world.Character)) error {
	for after := world.CharacterID(0); ; {
		var page []world.Character
		err := read(selectInto(&page, `WHERE id > ? ORDER BY id LIMIT ?`, after, charactersAtOnce))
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
	return eachCharacter(func(page stmt.Statement) error { return s.general.Read(ctx, page) }, visit)
}

// UpgradeSaves converts the saves from before format 8, once, taking w for the world that they were made in.
// It must come before any character is loaded to play.
func (s *Characters) UpgradeSaves(ctx context.Context, w *content.World) error {
	return s.general.Transact(ctx, func(tx *stmt.Tx) error {
		var old int
		err := tx.Run(stmt.New(`SELECT old_saves FROM realm` + s.dialect.locking).Into(&old))
		if err != nil || old == 0 {
			return err
		}
		tx.Add(stmt.New(`UPDATE realm SET old_saves = 0`))
		return eachCharacter(func(page stmt.Statement) error { return tx.Run(page) }, func(c *world.Character) {
			if c.UpgradeSave(w) {
				saveCharacters(tx, rowsOf([]world.Character{*c}), updateCharacter)
			}
		})
	})
}
