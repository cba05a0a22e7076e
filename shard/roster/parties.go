package roster

import (
	"fmt"
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/shard/roster/internal/cluster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// On each map a party has one shard: that of its first member who is there, or on the way
// there. Whoever comes to the map goes to that shard, however full it is. A member that is
// in another shard is misplaced, and is asked to move until it has. cooldown.go has the exceptions.

// parties keeps each party in one shard of a map, and gives dungeons to their parties.
type parties struct {
	*step
	shards    *shardTable
	placement *placement

	misplaced []*presence
}

// changed follows a character's joining or leaving a party.
func (pa *parties) changed(m social.PartyChange) {
	pa.passDungeons(m)
	if p := pa.presences.byID[m.Character]; p != nil && p.location != nil {
		// If it departs before this arrives, its admission says the same.
		party, _ := pa.social.Party(p.id)
		pa.order(p, zoneio.SetParty{Party: party}, nil)
		pa.check(p)
	}
}

// check looks for misplaced members of p's party, now that p has moved.
func (pa *parties) check(p *presence) {
	_, members := pa.social.Party(p.id)
	for _, m := range members {
		if member := pa.presences.byID[m.ID]; member != nil {
			pa.noteIfMisplaced(member)
		}
	}
	pa.noteIfMisplaced(p) // p may be in a dungeon, and in no party
}

func (pa *parties) checkAll() {
	var found []world.CharacterID
	for id, p := range pa.presences.byID {
		if pa.placement.isMisplaced(p) {
			found = append(found, id)
		}
	}
	slices.Sort(found)
	for _, id := range found {
		pa.noteIfMisplaced(pa.presences.byID[id])
	}
}

func (pa *parties) noteIfMisplaced(p *presence) {
	if p.misplacedAt == 0 && pa.placement.isMisplaced(p) {
		p.misplacedAt, pa.misplaced = pa.now, append(pa.misplaced, p)
		pa.wake(pa.now)
		if pa.coolsDown(p) && p.route != nil {
			wait := (p.nextChange.Sub(pa.now) + time.Second - 1).Truncate(time.Second)
			pa.social.Notify(p.id, fmt.Sprintf("Your party is in another shard. You can follow it in %v.", wait))
		}
	}
}

// coolsDown reports whether a misplaced character must wait before it changes shards.
func (pa *parties) coolsDown(p *presence) bool {
	return pa.now < p.nextChange && !p.bound().area.Private
}

// tick asks the misplaced to move. In a public shard the dead and those in a fight may stay.
func (pa *parties) tick() {
	misplaced := pa.misplaced
	pa.misplaced = nil
	for _, p := range misplaced {
		if !pa.placement.isMisplaced(p) {
			p.misplacedAt = 0
			pa.check(p) // it may have come to lead, so that the rest are misplaced
			continue
		}
		pa.misplaced = append(pa.misplaced, p)
		if p.state == playing && pa.now >= p.askedAt.Add(movePause) && !pa.coolsDown(p) {
			inDungeon := p.seat.area.Private
			p.askedAt = pa.now
			overdue := pa.now >= p.misplacedAt.Add(pa.config.FightGrace)
			pa.order(p, zoneio.Evict{Closing: inDungeon, Now: inDungeon && overdue}, nil)
		}
		pa.wake(pa.now.Add(movePause))
	}
}

// passDungeons passes dungeons on when a character joins a party, or a party ends. Those that a
// newcomer is using become its party's, unless that has its own.
func (pa *parties) passDungeons(m social.PartyChange) {
	from, to := owner{Character: m.Character}, owner{Party: m.To}
	if m.KeepsDungeons {
		from, to = owner{Party: m.From}, from
	} else if m.To == 0 {
		return
	}
	_, members := pa.social.Party(m.Character)
	rank := 1 + slices.IndexFunc(members, func(member social.Member) bool { return member.ID == m.Character })
	for _, s := range slices.Clone(pa.shards.dungeons[from]) {
		elsewhere, _ := pa.nodes.Dungeon(to, s.area)
		if (m.KeepsDungeons || s.inUse()) && elsewhere == 0 && pa.shards.dungeonOf(to, s.area) == nil {
			pa.shards.bind(s, cluster.Binding{Owner: to, Rank: rank})
		} else {
			pa.shards.startDrain(s)
		}
	}
}
