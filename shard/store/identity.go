package store

import (
	"context"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world/content"
)

// World returns the world that a server last recorded, or nil. If the realm has characters, it also returns what is
// known of their world: the recorded one, or without a record, the maps that they are on and the items in the ledger.
func (db *DB) World(ctx context.Context) (recorded, known *content.Identity, err error) {
	var characters int
	err = db.general.Read(ctx, stmt.New(`SELECT world,
		(SELECT COUNT(*) FROM (SELECT 1 FROM characters LIMIT 1) AS one) FROM realm`).
		Into(jsonColumn{&recorded}, &characters))
	if err != nil || characters == 0 {
		return recorded, nil, err
	}
	if recorded != nil {
		return recorded, recorded, nil
	}
	var maps, items []string
	query := stmt.New(`SELECT DISTINCT map FROM characters ORDER BY map`)
	if err := db.general.Read(ctx, query.Each(stmt.AppendTo(&maps))); err != nil {
		return recorded, nil, err
	}
	query = stmt.New(`SELECT DISTINCT item FROM ledger_totals WHERE item <> ?`, content.Gold)
	err = db.general.Read(ctx, query.Each(stmt.AppendTo(&items)))
	return nil, content.IdentityOf(maps, items), err
}

// SetWorld records the world that the realm runs.
func (db *DB) SetWorld(ctx context.Context, identity *content.Identity) error {
	return db.general.Transact(ctx, stmt.New(`UPDATE realm SET world = ?`, jsonColumn{identity}).Run)
}
