// Package credit shares what a mob was worth among those who fought it. A party counts as one, and gets experience
// in proportion to its damage. The one that dealt most gets the loot, and all get the kill for their quests.
package credit

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/interest"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/internal/rules/threat"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// The share of one who has left the shard waits this long for its return, as a ghost does for its corpse.
	keptFor = 15 * time.Minute
	// maxOwed is how many such shares a zone keeps. The oldest go first.
	maxOwed = 4096
)

// Rules is the rewards for kills in one zone.
type Rules struct {
	// Credited comes for each character that has earned a mob's death, and then Earned once.
	Credited zone.Event[Credit]
	Earned   zone.Event[Earnings]

	z      *rules.Zone
	stats  *stats.Rules
	threat *threat.Rules
	owed   []share // the oldest first
}

// Credit is a character, and the kind of mob that it has helped to kill.
type Credit struct {
	Earner *entity.Entity
	Mob    *content.Mob
}

// Earnings is a dead mob, and the names of those who have earned its loot. The one who dealt most comes first.
type Earnings struct {
	Mob    *entity.Entity
	Owners []string
}

// share is one character's part of a kill.
type share struct {
	character  saved.CharacterID
	name       string
	mob        *content.Mob
	experience int
	// part is its group's, of all the damage.
	part  float64
	until clock.Time
}

// group is a party, or one character.
type group struct {
	party   zoneio.PartyID
	damage  int64
	members []share
}

// New adds credit for kills to a zone.
func New(z *rules.Zone, stats *stats.Rules, combat *combat.Rules, threat *threat.Rules) *Rules {
	r := &Rules{z: z, stats: stats, threat: threat}
	combat.Killed.Subscribe(r.shareOut)
	z.On.Arrived.Subscribe(r.payOwed)
	z.On.Reloading.Subscribe(r.renameOwed)
	return r
}

func (r *Rules) shareOut(kill combat.Attack) {
	mob := kill.Target
	if mob.Mob == nil || mob.Owner != 0 {
		return
	}
	groups, total := r.groupsOf(mob)
	if len(groups) == 0 {
		return
	}
	r.addOnlookers(mob, groups)
	dealt, given := int64(0), 0
	for _, g := range groups {
		dealt += g.damage // so that rounding loses nothing, and makes nothing
		experience := int(math.Round(float64(mob.Mob.Experience)*float64(dealt)/float64(total))) - given
		given += experience
		for i, s := range g.members {
			s.mob, s.part = mob.Mob, float64(g.damage)/float64(total)
			s.experience = (experience + len(g.members) - 1 - i) / len(g.members) // the first get what does not divide
			r.pay(s)
		}
	}
	var owners []string
	for _, s := range groups[0].members {
		owners = append(owners, s.name)
	}
	r.Earned.Publish(Earnings{mob, owners})
}

// groupsOf returns the groups that have hurt a mob, the one that dealt most first, and the damage of all its attackers.
func (r *Rules) groupsOf(mob *entity.Entity) (groups []*group, total int64) {
	rows, parties := slices.Clone(r.threat.Rows(mob)), map[zoneio.PartyID]*group{}
	slices.SortStableFunc(rows, func(a, b threat.Row) int { return cmp.Compare(b.Damage, a.Damage) })
	for _, row := range rows {
		total += row.Damage
		if row.Character == 0 {
			continue
		}
		if e := r.z.Character(row.Character); e != nil {
			row.Party = e.Player.Party
		}
		g := parties[row.Party]
		if g == nil && row.Damage == 0 {
			continue
		}
		if g == nil {
			g = &group{party: row.Party}
			groups = append(groups, g)
		}
		if row.Party != 0 {
			parties[row.Party] = g
		}
		g.damage, g.members = g.damage+row.Damage, append(g.members, share{character: row.Character, name: row.Name})
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(b.damage, a.damage) })
	return groups, total
}

// addOnlookers adds to each party those of its members who live and see the mob fall.
func (r *Rules) addOnlookers(mob *entity.Entity, groups []*group) {
	parties := map[zoneio.PartyID]*group{}
	for _, g := range groups {
		if g.party != 0 {
			parties[g.party] = g
		}
	}
	if len(parties) == 0 {
		return
	}
	for other := range interest.Near(r.z.Grid, mob.Position, r.z.Sight) {
		if !other.IsCharacter || !other.Alive() {
			continue
		}
		p := other.Entity.Player
		g := parties[p.Party]
		if g != nil && !slices.ContainsFunc(g.members, func(s share) bool { return s.character == p.ID }) {
			g.members = append(g.members, share{character: p.ID, name: p.Name})
		}
	}
}

// pay gives a character its share, or keeps that if the character is not here.
func (r *Rules) pay(s share) {
	e := r.z.Character(s.character)
	if e == nil {
		s.until = r.z.Now.Add(keptFor)
		undo.Append(r.z.Undo, &r.owed, s)
		r.owed = r.owed[max(len(r.owed)-maxOwed, 0):]
		return
	}
	r.stats.Reward(e, s.experience)
	r.Credited.Publish(Credit{e, s.mob})
	dispatch.Notify(r.z.Handlers, event.Credit{ID: e.ID, Kind: s.mob.Kind, Share: s.part})
}

func (r *Rules) payOwed(a zone.Arrival) {
	r.owed = slices.DeleteFunc(r.owed, func(s share) bool {
		expired := s.until <= r.z.Now
		due := !expired && s.character == a.Entity.Player.ID
		if due {
			r.pay(s)
		}
		return due || expired
	})
}

func (r *Rules) renameOwed(from *content.World) {
	w := r.z.World
	for i, s := range r.owed {
		r.owed[i].mob = cmp.Or(w.Mobs[w.CurrentName(content.MobThing, s.mob.Kind, from.Edition())], s.mob)
	}
}
