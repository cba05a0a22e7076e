package cluster

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
)

const (
	// Scans are scanPause apart, or searchPause while corpses may be on their way here.
	scanPause   = 10 * time.Second
	searchPause = 2 * time.Second
	// staleness is longer than a row in a scan can lag behind its character.
	staleness = time.Minute
)

// AnyDeath is above the number of every death.
const AnyDeath = math.MaxInt

// Scan reads the owners of some corpses, and perhaps all ghosts and all groups.
type Scan struct {
	Owners         []world.CharacterID
	Ghosts, Groups bool
	// Coordinator is whether the node reads the groups because it is becoming the coordinator.
	Coordinator bool
}

// Scanner decides when to read from the database what no message can be trusted to bring: the corpses of
// shards that this node has taken over, whether its own corpses still count, and the groups.
type Scanner struct {
	shared
	updates *Updates

	scanning, hasGroups bool
	scanAt, searchUntil world.Time
	// ended has the deaths that have lately ended here, which a scan may still find.
	ended map[world.CharacterID]endedDeath
}

type endedDeath struct {
	number int
	at     world.Time
}

// DeathEnded keeps a scan from laying the corpse of a death again.
func (s *Scanner) DeathEnded(owner world.CharacterID, death int) {
	if s.nodes.Self != 0 {
		s.ended[owner] = endedDeath{death, s.local.Now()}
	}
}

// HasEnded reports whether the death of a ghost that a scan has found is over.
func (s *Scanner) HasEnded(ghost *world.Character) bool {
	ended, ok := s.ended[ghost.ID]
	return ok && ghost.Death.Number <= ended.number
}

// LookForCorpses has the next few scans read the ghosts.
func (s *Scanner) LookForCorpses() {
	now := s.local.Now()
	s.scanAt, s.searchUntil = min(s.scanAt, now.Add(searchPause)), now.Add(2*searchPause)
}

// LookAtOnce is [Scanner.LookForCorpses], with the first scan at the next renewal.
func (s *Scanner) LookAtOnce() {
	s.LookForCorpses()
	s.scanAt = s.local.Now()
}

// Next runs after each renewal of the lease, with the owners of this node's corpses. It returns a scan if one is due.
func (s *Scanner) Next(owners iter.Seq[world.CharacterID]) (scan Scan, due bool) {
	now := s.local.Now()
	maps.DeleteFunc(s.ended, func(_ world.CharacterID, e endedDeath) bool { return now >= e.at.Add(staleness) })
	if now < s.searchUntil && len(s.nodes.Unreachable()) > 0 {
		s.LookForCorpses() // that node may be giving up a shard, and cannot say so
	}
	scan.Coordinator = s.nodes.Coordinator == s.nodes.Self && s.social.Follower
	scan.Groups = scan.Coordinator || !s.hasGroups
	if s.scanning || !scan.Groups && now < s.scanAt {
		return scan, false
	}
	scan.Ghosts, scan.Owners = s.scanAt <= s.searchUntil, slices.Sorted(owners)
	s.scanAt = now.Add(scanPause)
	if scan.Ghosts {
		s.scanAt = now.Add(searchPause)
	}
	s.scanning = scan.Groups || scan.Ghosts || len(scan.Owners) > 0
	return scan, s.scanning
}

// Done ends a scan, and takes the groups that it has read.
func (s *Scanner) Done(scan Scan, groups []social.Group) {
	s.scanning, s.hasGroups = false, s.hasGroups || scan.Groups
	if scan.Coordinator || scan.Groups && s.updates.groupsFrom == 0 {
		s.social.SyncGroups(groups, true)
	}
	if scan.Coordinator {
		s.social.Lead(groups)
		s.updates.requestFull()
	}
}

// StaleDeath returns the latest death of a character whose corpse does not belong on this node, by the rows
// of a scan. However old the character's row is, that never includes a death whose corpse does.
func (s *Scanner) StaleDeath(w *content.World, rows []world.Character, id world.CharacterID) int {
	byID := func(c world.Character, id world.CharacterID) int { return cmp.Compare(c.ID, id) }
	at, found := slices.BinarySearchFunc(rows, id, byID)
	if !found {
		return AnyDeath
	}
	c := &rows[at]
	area := w.CurrentMap(c.Death.Map, c.MapEdition)
	if c.Life == world.Alive || area != nil && !s.nodes.Holds(area, c.Death.Shard) {
		return c.Death.Number
	}
	return c.Death.Number - 1
}
