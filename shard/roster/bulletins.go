package roster

import (
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Each node tells all others, in numbered bulletins, what has changed among its characters.
// One that misses a number asks for a whole bulletin, so every loss heals.

const (
	// A bulletin gathers changes for bulletinPause, and with none goes out after quietPause.
	bulletinPause = 100 * time.Millisecond
	quietPause    = 400 * time.Millisecond
	wholePause    = time.Second
)

type bulletin struct {
	Number uint64
	// Whole marks one that replaces all before it.
	Whole bool `json:",omitempty"`
	// Loads is always whole. It leaves out the empty shards up to a map's count.
	Loads   []load              `json:",omitempty"`
	People  []entry             `json:",omitempty"`
	Gone    []world.CharacterID `json:",omitempty"`
	Revived []revival           `json:",omitempty"`
	// Shedding is whether the node still has a shard that the plan gives to another.
	Shedding bool `json:",omitempty"`
	// Only a Steward has Groups.
	Steward bool           `json:",omitempty"`
	Groups  []social.Group `json:",omitempty"`
}

// slot names a shard in the whole realm.
type slot struct {
	Map    string
	Number int
}

func (s *seats) slot() slot { return slot{s.area.Name, s.number} }

// load is a shard's seats that are taken, or under the number 0, a private map's dungeons.
type load struct {
	slot
	Taken int
}

type revival struct {
	Character world.CharacterID
	Death     int
}

// outbox is what this node has yet to tell.
type outbox struct {
	envelopes           uint64
	next                bulletin
	touched             map[world.CharacterID]bool
	bulletinAt, wholeAt world.Time // of the latest
	wholeWanted         bool
	// sent is those whom this node has just committed to others, and speaks for until they do.
	sent map[world.CharacterID]entry
	// parked is lines of chat for those who are on their way here.
	parked map[world.CharacterID][][]byte
}

// replica is what another node has told.
type replica struct {
	envelopes, bulletins uint64 // the latest of each
	whole                bool   // none has been missed
	askedAt              world.Time
	loads                map[slot]int
	people               map[world.CharacterID]entry
}

func newReplica() replica {
	return replica{loads: map[slot]int{}, people: map[world.CharacterID]entry{}}
}

// expect counts a newcomer to a far shard, until its node does.
func (r *Roster) expect(s *seats) {
	if p := r.peer(s.node); p != nil && !s.area.Private {
		p.loads[s.slot()]++
	}
}

// touch puts a character in the next bulletin.
func (r *Roster) touch(id world.CharacterID) {
	if len(r.peers) > 0 {
		r.touched[id] = true
		r.wake(r.bulletinDue())
	}
}

func (r *Roster) bulletinDue() world.Time {
	switch {
	case len(r.peers) == 0:
		return world.Never
	case len(r.touched)+len(r.next.Revived) > 0 || r.wholeWanted:
		return r.bulletinAt.Add(bulletinPause)
	}
	return r.bulletinAt.Add(quietPause)
}

func (r *Roster) tendBulletins() {
	r.expireSent()
	if r.bulletinDue() <= r.now {
		r.publish()
	}
	r.wake(r.bulletinDue())
}

// flush tells the other nodes at once of the characters that a message is about to name.
func (r *Roster) flush(ids ...world.CharacterID) {
	if slices.ContainsFunc(ids, func(id world.CharacterID) bool { return r.touched[id] }) {
		r.publish()
	}
}

func (r *Roster) publish() {
	b, ids := r.next, slices.Collect(maps.Keys(r.touched))
	b.Number, b.Steward, b.Loads, b.Shedding = b.Number+1, !r.society.Follower, r.loads(), r.shedding()
	if b.Whole = r.wholeWanted && r.now >= r.wholeAt.Add(wholePause); b.Whole {
		r.wholeWanted, r.wholeAt = false, r.now
		if ids = slices.AppendSeq(slices.Collect(maps.Keys(r.characters)), maps.Keys(r.sent)); b.Steward {
			b.Groups = r.society.Groups()
		}
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		if e, ok := r.entryOf(id); ok {
			b.People = append(b.People, e)
		} else if !b.Whole {
			b.Gone = append(b.Gone, id)
		}
	}
	clear(r.touched)
	r.next, r.bulletinAt = bulletin{Number: b.Number}, r.now
	r.send(0, envelope{Bulletin: &b})
}

func (r *Roster) loads() (all []load) {
	for _, area := range r.config.World.Maps {
		shards := r.maps[area.Index].shards
		if area.Private && len(shards) > 0 {
			all = append(all, load{slot{Map: area.Name}, len(shards)})
			continue
		}
		for _, s := range shards {
			if !s.draining && (s.taken > 0 || s.number > r.sizeOf(area).Count) {
				all = append(all, load{s.slot(), s.taken})
			}
		}
	}
	return all
}

func (r *Roster) read(from *peer, b *bulletin) {
	from.whole, from.bulletins = b.Whole || from.whole && b.Number == from.bulletins+1, b.Number
	if !from.whole && r.now >= from.askedAt.Add(wholePause/2) {
		from.askedAt = r.now
		r.send(from.id, envelope{Resync: true})
	}
	clear(from.loads)
	for _, l := range b.Loads {
		from.loads[l.slot] = l.Taken
	}
	for _, area := range r.config.World.Maps {
		if r.maps[area.Index].line.length() > 0 {
			r.freed = append(r.freed, area)
		}
	}
	if b.Whole {
		r.replace(&from.replica, b.People)
	} else {
		r.amend(&from.replica, b.People, b.Gone)
	}
	for _, revived := range b.Revived {
		r.tellGrave(revived.Character, zoneio.RemoveCorpse{Number: revived.Death})
	}
	if r.followSteward(from.id, b); b.Shedding {
		r.lookForCorpses()
	}
}

// followSteward takes up the groups in a bulletin. A later steward has a higher id.
func (r *Roster) followSteward(from shard.NodeID, b *bulletin) {
	if !b.Steward || from < r.groupsFrom || !r.society.Follower {
		return
	}
	if r.society.SyncGroups(b.Groups, b.Whole); b.Whole {
		r.groupsFrom = from
	}
}
