package roster

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// The society of each node has everyone in the realm, so whispers, rolls and the gathering of
// parties need not know of nodes. Those of other nodes are mirrored from their bulletins.

// A node speaks for one whom it has sent for sentLife, or until overlap after the other does.
const (
	sentLife = 5 * time.Second
	overlap  = time.Second
)

// entry is one node's word on a character that is online.
type entry struct {
	social.Profile
	Node  shard.NodeID
	Epoch uint64
	// Sent marks one that is on its way to Node, and Away one whose client has left.
	Sent, Away bool `json:",omitempty"`

	until world.Time // in outbox.sent
}

func (e entry) outranks(other entry) bool {
	return e.Epoch > other.Epoch || e.Epoch == other.Epoch && other.Sent
}

// entryOf returns this node's word on a character, if it has one.
func (r *Roster) entryOf(id world.CharacterID) (entry, bool) {
	if p := r.characters[id]; p != nil && p.arrived {
		return entry{Profile: r.society.Profile(id), Node: r.config.Node, Epoch: p.epoch, Away: p.wanted == nil}, true
	}
	e, ok := r.sent[id]
	return e, ok
}

// seeOff mirrors a character that has just been committed to another node.
func (r *Roster) seeOff(p *presence, epoch uint64) {
	if to := p.passage.to; p.arrived {
		e := entry{Profile: r.society.Profile(p.id), Node: to.node, Epoch: epoch, Sent: true, until: r.now.Add(sentLife)}
		e.Location = to.whereabouts()
		r.sent[p.id] = e
	}
	held := p.held
	p.route = nil
	r.depart(p)
	for _, frames := range held {
		r.distribute(social.Message{To: []world.CharacterID{p.id}, Frames: frames, KeepForResume: true, Forward: true}, 0)
	}
}

func (r *Roster) expireSent() {
	for _, id := range slices.Sorted(maps.Keys(r.sent)) {
		if until := r.sent[id].until; until > r.now {
			r.wake(max(until, r.now.Add(bulletinPause)))
			continue
		}
		delete(r.sent, id)
		r.touch(id)
		r.mirror(id)
	}
}

func (r *Roster) replace(in *replica, people []entry) {
	listed := map[world.CharacterID]bool{}
	for _, e := range people {
		listed[e.ID] = true
	}
	r.amend(in, people, slices.DeleteFunc(slices.Sorted(maps.Keys(in.people)), func(id world.CharacterID) bool { return listed[id] }))
}

func (r *Roster) amend(in *replica, people []entry, gone []world.CharacterID) {
	for _, e := range people {
		if sent, ok := r.sent[e.ID]; ok && e.outranks(sent) {
			sent.until = min(sent.until, r.now.Add(overlap))
			r.sent[e.ID] = sent
		}
		in.people[e.ID] = e
		r.mirror(e.ID)
	}
	for _, id := range gone {
		delete(in.people, id)
		r.mirror(id)
	}
}

// mirror gives the society the best word on a character that is not here, or has it go offline.
func (r *Roster) mirror(id world.CharacterID) {
	p := r.characters[id]
	if p != nil && p.arrived {
		return
	}
	best, online := r.sent[id]
	for _, node := range r.peers {
		if e, ok := node.people[id]; ok && (!online || e.outranks(best)) {
			best, online = e, true
		}
	}
	was, wasOnline := r.abroad[id]
	if online {
		r.abroad[id] = best
		r.society.SetRemote(best.Profile)
	} else {
		delete(r.abroad, id)
		r.society.Leave(id)
	}
	if best.Node != r.config.Node {
		delete(r.parked, id)
	}
	if online != wasOnline && (p == nil || p.route == nil) {
		r.tellGrave(id, zoneio.ClaimCorpse{Claimed: online})
	}
	if best.Location != was.Location || best.Node != was.Node {
		r.gather(cmp.Or(p, &presence{id: id}))
	}
}

// shardAbroad returns the shard that a character of another node is in or is going to, or nil.
func (r *Roster) shardAbroad(id world.CharacterID) *seats {
	e, ok := r.abroad[id]
	if !ok {
		return nil
	}
	switch area := r.config.World.Map(e.Map); {
	case area == nil:
		return nil
	case e.Node == r.config.Node:
		return r.numbered(area, e.Shard)
	default:
		return &seats{area: area, number: e.Shard, node: e.Node}
	}
}
