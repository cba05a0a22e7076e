package store

import (
	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/saved"
)

// noteDeletion has a later round clear up after a character. A round that runs meanwhile may still deliver to it.
func noteDeletion(tx *stmt.Tx, id world.CharacterID) {
	addOperation(tx, realmio.Operation{Payload: realmio.Pack(realmio.CharacterDeleted{Character: id})})
}

// forgetCharacter removes what shared state has of a character that has been deleted.
func forgetCharacter(r *round, op realmio.CharacterDeleted) (any, error) {
	if err := r.releaseHoldings(op.Character); err != nil {
		return nil, err
	}
	r.tx.Add(stmt.New(`DELETE FROM deliveries WHERE character_id = ?`, op.Character))
	r.tx.Add(stmt.New(`DELETE FROM http_requests WHERE character_id = ?`, op.Character))
	delete(r.deliveries, op.Character)
	return nil, forgetScores(r, op.Character)
}

func findCharacter(r reader, q realmio.FindCharacter) (any, error) {
	var found realmio.FoundCharacter
	query := stmt.New(`SELECT id, name FROM characters WHERE name_key = ?`, saved.NameKey(q.Name))
	err := r.read(query.Into(&found.Character, &found.Name).Or(realmio.NoSuchCharacter))
	return found, err
}
