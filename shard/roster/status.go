package roster

import (
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster/internal/cluster"
	"github.com/tickhold/tickhold/world/content"
)

// ShardStatus describes one shard.
type ShardStatus struct {
	ID     shard.ID `json:"-"`
	Map    string   `json:"map"`
	Number int      `json:"number"`
	// Seats counts its characters, those on their way in or out included.
	Seats    int  `json:"seats"`
	Capacity int  `json:"capacity"`
	Corpses  int  `json:"corpses"`
	Draining bool `json:"draining"`
	Dungeon  bool `json:"dungeon,omitempty"`
	// Owner is whom a dungeon is bound to, until it drains.
	Owner cluster.Owner `json:"-"`
}

// Status describes a realm.
type Status struct {
	Online int `json:"online"`
	// People is those of Online who are neither bots nor residents.
	People int `json:"people"`
	// Queued is the logins that wait for a seat.
	Queued int `json:"queued"`
	// Settling is whether characters are being moved, for a drain or to even out a map.
	Settling bool          `json:"settling"`
	Shards   []ShardStatus `json:"shards"`
	// AwaitsLeftovers is whether loot or timers may be on their way to or from this node. If so, it has not drained.
	AwaitsLeftovers bool `json:"awaits_leftovers,omitempty"`
	// Unreachable is the other nodes that trips cannot go to.
	Unreachable []shard.NodeID `json:"unreachable,omitempty"`
}

// Status returns a copy of the roster's counts.
func (r *Roster) Status() Status {
	status := Status{Online: len(r.presences.byName)}
	for _, p := range r.presences.byName {
		if !p.bot {
			status.People++
		}
	}
	for i := range r.shards.maps {
		m := &r.shards.maps[i]
		status.Queued += m.line.length()
		for _, s := range m.shards {
			status.Settling = status.Settling || s.draining || m.evenUntil > r.now
			status.Shards = append(status.Shards, ShardStatus{
				ID: s.id, Map: s.area.Name, Number: s.number,
				Seats: s.taken, Capacity: r.shards.sizeOf(s.area).Capacity,
				Corpses: s.corpses, Draining: s.draining, Dungeon: s.area.Private, Owner: s.binding.Owner,
			})
		}
	}
	status.AwaitsLeftovers = r.nodes.Awaited() || len(r.transfers.pending) > 0
	status.Unreachable = r.nodes.Unreachable()
	return status
}

// Whereabouts is where a character is, or is on its way to.
type Whereabouts struct {
	Name  string `json:"name"`
	Bot   bool   `json:"bot"`
	Map   string `json:"map"`
	Shard int    `json:"shard"`
}

// Who lists the characters in the world, the oldest first.
func (r *Roster) Who() []Whereabouts {
	list := []Whereabouts{}
	for _, p := range r.presences.inOrder() {
		if p.location != nil {
			list = append(list, Whereabouts{p.name, p.bot, p.location.area.Name, p.location.number})
		}
	}
	return list
}

// Needs returns what a plan must provide for.
func (r *Roster) Needs() (needs []shard.Need) {
	for _, area := range r.config.World.Maps {
		need := shard.Need{Map: area.Name, Private: area.Private, Pin: r.config.Pins[content.Key(area.Name)]}
		if !area.Private {
			need.Count = r.config.Maps[area.Index].Count
		}
		needs = append(needs, need)
	}
	return needs
}
