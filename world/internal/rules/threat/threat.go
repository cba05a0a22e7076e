// Package threat keeps, for each mob in a fight, a table of who has done what to it. The mob picks its target from
// that, and its rewards follow it.
package threat

import (
	"math"

	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// maxRows is how many one mob remembers. A boss can be fought by a whole shard.
	maxRows = 8192
	// A table has an index once it has more than searchedRows.
	searchedRows = 16
	// healingShare is the threat of a point of healing, where a point of damage has 1.
	healingShare = 0.5
	// A mob turns to another only if that has this many times the threat of its target.
	margin = 1.1
)

// Row is what one character, pet or other mob has done to a mob.
type Row struct {
	Entity entity.ID
	Threat float64
	// Damage counts its pets' too, and a pet's own row has none.
	Damage int64
	// These three are a character's, as they last were.
	Character saved.CharacterID
	Name      string
	Party     zoneio.PartyID

	// engaged is set while the mob is to fight it. A row outlasts that, for the credit.
	engaged bool
}

// key names a character for good, and anything else by its id.
type key struct {
	character saved.CharacterID
	entity    entity.ID
}

func keyOf(character saved.CharacterID, id entity.ID) key {
	if character != 0 {
		return key{character: character}
	}
	return key{entity: id}
}

// table's rows never move, so an entry of its index that a rollback has left behind is found out by its key.
type table struct {
	rows  []Row
	index map[key]int
}

func (t *table) find(k key) int {
	matches := func(i int) bool { return keyOf(t.rows[i].Character, t.rows[i].Entity) == k }
	if t.index != nil {
		if i, found := t.index[k]; found && i < len(t.rows) && matches(i) {
			return i
		}
		return -1
	}
	for i := range t.rows {
		if matches(i) {
			return i
		}
	}
	return -1
}

func (t *table) add(row Row) {
	t.rows = append(t.rows, row)
	if t.index != nil {
		t.index[keyOf(row.Character, row.Entity)] = len(t.rows) - 1
	} else if len(t.rows) > searchedRows {
		t.index = map[key]int{}
		for i, row := range t.rows {
			t.index[keyOf(row.Character, row.Entity)] = i
		}
	}
}

// Rules is the threat tables of one zone's mobs.
type Rules struct {
	z      *rules.Zone
	tables *entity.Component[table]
}

// New adds threat to a zone.
func New(z *rules.Zone, fights *combat.Rules) *Rules {
	r := &Rules{z: z, tables: entity.NewComponent[table](z.Entities)}
	fights.Damaged.Subscribe(r.noteDamage)
	fights.Healed.Subscribe(r.noteHealing)
	fights.Attacked.Subscribe(func(a combat.Attack) { r.Add(a.Target, a.Attacker, 0) })
	return r
}

// row returns the row of who in a mob's table, ready to be changed. It is nil if the table is full.
func (r *Rules) row(mob, who *entity.Entity) *Row {
	t, fresh := r.tables.Of(mob), Row{Entity: who.ID}
	if who.Player != nil {
		fresh.Character, fresh.Name, fresh.Party = who.Player.ID, who.Name, who.Player.Party
	}
	at := t.find(keyOf(fresh.Character, fresh.Entity))
	if at < 0 {
		if len(t.rows) == maxRows {
			return nil
		}
		at = len(t.rows)
		t.add(fresh)
	}
	row := &t.rows[at]
	undo.Save(r.z.Undo, row)
	row.Entity, row.Party = fresh.Entity, fresh.Party
	return row
}

// Add has a mob fight another, and adds to that one's threat. The amount may be negative.
func (r *Rules) Add(mob, who *entity.Entity, amount float64) {
	if mob.Mob == nil {
		return
	}
	if row := r.row(mob, who); row != nil {
		row.Threat, row.engaged = max(row.Threat+amount, 0), true
	}
}

// Taunt gives another at least as much threat as anyone has.
func (r *Rules) Taunt(mob, who *entity.Entity) {
	most := 0.0
	for _, row := range r.Rows(mob) {
		most = max(most, row.Threat)
	}
	r.Add(mob, who, most-r.Of(mob, who))
}

// Of returns the threat that a mob feels from another.
func (r *Rules) Of(mob, who *entity.Entity) float64 {
	k, t := key{entity: who.ID}, r.tables.Find(mob.Body)
	if who.Player != nil {
		k = key{character: who.Player.ID}
	}
	if t == nil || t.find(k) < 0 {
		return 0
	}
	return t.rows[t.find(k)].Threat
}

func (r *Rules) noteDamage(d combat.Damage) {
	if d.Target.Mob == nil || d.Attacker == nil || d.Attacker == d.Target {
		return
	}
	r.Add(d.Target, d.Attacker, float64(d.Amount))
	if row := r.row(d.Target, r.z.Master(d.Attacker)); row != nil {
		row.Damage, row.engaged = row.Damage+int64(d.Amount), true
	}
}

// noteHealing angers the mobs that are after whoever was healed.
func (r *Rules) noteHealing(h combat.Healing) {
	for _, id := range h.Target.TargetedBy {
		if mob := r.z.Entities.Get(id); mob != h.Healer {
			r.Add(mob, h.Healer, healingShare*float64(h.Amount))
		}
	}
}

// Choose returns whom a mob is to attack, or nil. It stays on its target until another has clearly more threat.
// Whoever has died or left starts from nothing, and whoever does not suit is passed over.
func (r *Rules) Choose(mob *entity.Entity, suits func(*entity.Entity) bool) (chosen *entity.Entity) {
	most, rows := -1.0, r.Rows(mob)
	for i := range rows {
		row := &rows[i]
		if !row.engaged {
			continue
		}
		threat := row.Threat
		if row.Entity == mob.Target {
			threat = math.Nextafter(threat*margin, math.Inf(1))
		}
		if b := r.z.Entities.Body(row.Entity); b == nil || !b.Alive() {
			undo.Save(r.z.Undo, row)
			row.Threat, row.engaged = 0, false
		} else if threat > most && suits(b.Entity) {
			chosen, most = r.z.Entities.Of(b), threat
		}
	}
	return chosen
}

// Rows returns a mob's table, in the order in which they joined the fight. The caller must not change it.
func (r *Rules) Rows(mob *entity.Entity) []Row {
	if t := r.tables.Find(mob.Body); t != nil {
		return t.rows
	}
	return nil
}

// Calm has a mob fight none of those in its table, but remember their damage.
func (r *Rules) Calm(mob *entity.Entity) {
	rows := r.Rows(mob)
	for i := range rows {
		undo.Save(r.z.Undo, &rows[i])
		rows[i].Threat, rows[i].engaged = 0, false
	}
}

// Clear empties a mob's table.
func (r *Rules) Clear(mob *entity.Entity) {
	if t := r.tables.Find(mob.Body); t != nil {
		*t = table{}
	}
}
