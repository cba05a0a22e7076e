package zone

import (
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Nowhere is the account of the ledger that goods are made from, and destroyed to.
var Nowhere = zoneio.Holder{Kind: zoneio.Nowhere}

// BagOf returns a character's account in the ledger.
func BagOf(e *entity.Entity) zoneio.Holder {
	return zoneio.Holder{Kind: zoneio.InBag, ID: int64(e.Player.ID)}
}

// Ground returns the account of the zone's ground.
func (z *State) Ground() zoneio.Holder { return zoneio.Holder{Kind: zoneio.OnGround, ID: z.ShardID} }

// Book writes an entry of the ledger.
func (z *State) Book(goods saved.Goods, from, to zoneio.Holder, cause string) {
	undo.Append(z.Undo, &z.Out.Ledger, zoneio.Entry{At: z.Now, Goods: goods, From: from, To: to, Cause: cause})
}

// RecordIncident adds the time and the place to an incident, for the log and the database.
func (z *State) RecordIncident(i zoneio.Incident) {
	i.At, i.Map, i.Shard = z.Now, z.Map.Name, z.Shard
	undo.Append(z.Undo, &z.Out.Incidents, i)
}

// Report tells the roster something about a character.
func (z *State) Report(id saved.CharacterID, news zoneio.News) {
	undo.Append(z.Undo, &z.Out.Reports, zoneio.Report{Character: id, News: news})
}
