package store

import (
	"context"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world/names"
)

// namesAtOnce is how many names one transaction indexes, which keeps it within its timeout.
const namesAtOnce = 500

// nameIndex is a table with the skeleton of each name in another, bots' aside. Names that look alike share one.
type nameIndex struct{ table, of string }

var (
	accountNames   = nameIndex{"account_skeletons", "accounts"}
	characterNames = nameIndex{"character_skeletons", "characters"}
)

// claim returns the statement that indexes the name of a new row, or fails with [ErrNameTaken]. The query finds the
// look-alikes that are committed, and the table's unique key one that another node is making at the same moment.
func (x nameIndex) claim(id int64, name string) stmt.Statement {
	skeleton := names.Skeleton(name)
	return stmt.New(`INSERT INTO `+x.table+` (owner, skeleton, twin) SELECT ?, ?, 0
		WHERE NOT EXISTS (SELECT 1 FROM `+x.table+` WHERE skeleton = ?) ON CONFLICT DO NOTHING`,
		id, skeleton, skeleton).Or(ErrNameTaken)
}

// fill indexes the names that have no skeleton. They are all kept, even if they look alike.
func (x nameIndex) fill(ctx context.Context, s *shared) error {
	type named struct {
		id   int64
		name string
	}
	for after := int64(0); ; {
		var page []named
		query := stmt.New(`SELECT id, name FROM `+x.of+` WHERE id > ? AND NOT bot
			AND NOT EXISTS (SELECT 1 FROM `+x.table+` x WHERE x.owner = id) ORDER BY id LIMIT ?`, after, namesAtOnce)
		err := s.general.Read(ctx, query.Each(stmt.Collect(&page, func(n *named) []any { return []any{&n.id, &n.name} })))
		if err != nil || len(page) == 0 {
			return err
		}
		err = s.general.Transact(ctx, func(tx *stmt.Tx) error {
			for _, n := range page { // Meanwhile another node may have indexed it, or deleted its owner.
				tx.Add(stmt.New(`INSERT INTO `+x.table+` (owner, skeleton, twin)
					SELECT id, ?, id FROM `+x.of+` WHERE id = ? ON CONFLICT DO NOTHING`, names.Skeleton(n.name), n.id))
			}
			return nil
		})
		if err != nil {
			return err
		}
		after = page[len(page)-1].id
	}
}

// IndexNames has the names that an older version made keep new ones from looking like them. It must come before any
// account or character is created. Several nodes may run it at once.
func (s *Accounts) IndexNames(ctx context.Context) error {
	if err := accountNames.fill(ctx, s.shared); err != nil {
		return err
	}
	return characterNames.fill(ctx, s.shared)
}
