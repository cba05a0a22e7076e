package roster

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Now and then a roster reads from the database what no message can be trusted to bring: the
// corpses of shards that it has taken over, whether its own still count, and the groups.

// Surveys are surveyPause apart, or searchPause while corpses may be on their way here.
const (
	surveyPause = 10 * time.Second
	searchPause = 2 * time.Second
)

// staleness is longer than a row in a survey can lag behind its character.
const staleness = time.Minute

type surveyor struct {
	surveying             bool
	surveyAt, searchUntil world.Time
	// groupsFrom is the latest steward whose groups this node has had whole.
	groupsFrom shard.NodeID
	readGroups bool
	// over is the deaths that have lately ended here, which a survey may still find.
	over map[world.CharacterID]ending
}

type ending struct {
	death int
	at    world.Time
}

// endDeath removes the corpse of a death that is over, and keeps a survey from laying it again.
func (r *Roster) endDeath(owner world.CharacterID, death int) {
	if r.bury(owner, death); r.config.Node != 0 {
		r.over[owner] = ending{death, r.now}
	}
}

func (r *Roster) isOver(ghost *world.Character) bool {
	ended, ok := r.over[ghost.ID]
	return ok && ghost.Death.Number <= ended.death
}

// lookForCorpses has the next few surveys read the ghosts.
func (r *Roster) lookForCorpses() {
	r.surveyAt, r.searchUntil = min(r.surveyAt, r.now.Add(searchPause)), r.now.Add(2*searchPause)
}

func (r *Roster) survey() {
	maps.DeleteFunc(r.over, func(_ world.CharacterID, e ending) bool { return r.now >= e.at.Add(staleness) })
	if r.now < r.searchUntil && slices.ContainsFunc(r.peers, func(p *peer) bool { return !r.reachable(p.id) }) {
		r.lookForCorpses() // it may be shedding, and cannot say so
	}
	s := Survey{Steward: r.steward == r.config.Node && r.society.Follower}
	if s.Groups = s.Steward || !r.readGroups; r.surveying || !s.Groups && r.now < r.surveyAt {
		return
	}
	s.Ghosts, s.Owners = r.surveyAt <= r.searchUntil, slices.Sorted(maps.Keys(r.graves))
	if r.surveyAt = r.now.Add(surveyPause); s.Ghosts {
		r.surveyAt = r.now.Add(searchPause)
	}
	if r.surveying = s.Groups || s.Ghosts || len(s.Owners) > 0; r.surveying {
		r.emit(s)
	}
}

func (r *Roster) surveyed(m Surveyed) {
	r.surveying = false
	for _, id := range m.Asked.Owners {
		r.tellGrave(id, zoneio.RemoveCorpse{Number: r.latestVoid(m.Owners, id)})
	}
	r.restore(m.Ghosts)
	if m.Asked.Steward || m.Asked.Groups && r.groupsFrom == 0 {
		r.society.SyncGroups(m.Groups, true)
	}
	if r.readGroups = r.readGroups || m.Asked.Groups; m.Asked.Steward {
		r.society.Follower, r.wholeWanted = false, true
		r.society.Restore(m.Groups)
		r.wake(r.bulletinDue())
	}
}

// latestVoid returns the latest death of a character whose corpse does not belong on this node.
// However old the row is, that never includes one that does.
func (r *Roster) latestVoid(rows []world.Character, id world.CharacterID) int {
	at, found := slices.BinarySearchFunc(rows, id, func(c world.Character, id world.CharacterID) int { return cmp.Compare(c.ID, id) })
	if !found {
		return anyDeath
	}
	c := &rows[at]
	area := r.config.World.CurrentMap(c.Death.Map, c.MapEdition)
	if c.Life == world.Alive || area != nil && !r.holds(area, c.Death.Shard) {
		return c.Death.Number
	}
	return c.Death.Number - 1
}
