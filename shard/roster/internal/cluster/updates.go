package cluster

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/world"
)

const (
	// updatePause is the time between two updates. One that cannot wait so long goes out after batchPause.
	updatePause = 400 * time.Millisecond
	// fullPause is the least time between two full updates.
	fullPause = time.Second
)

// update is what a node tells all others: that it is there, and what has changed among its shards. A node that
// misses a number asks for a full update, so every loss is made good.
type update struct {
	Number uint64
	// Full marks an update that replaces all before it.
	Full bool `json:"Whole,omitempty"`
	// Loads has the shards whose loads have changed, and Unlisted those that no longer have one.
	Loads    []Load      `json:",omitempty"`
	Unlisted []ShardName `json:",omitempty"`
	Revived  []revival   `json:",omitempty"`
	// Shedding is whether the node still has a shard that the plan gives to another.
	Shedding bool `json:",omitempty"`
	// LetGo is the nodes to which it will send no more leftovers.
	LetGo []shard.NodeID `json:",omitempty"`
	// Unreachable is the nodes that it does not hear, or takes for dead.
	Unreachable []shard.NodeID `json:",omitempty"`
	// Exchanges has the number of its last exchange with some nodes.
	Exchanges map[shard.NodeID]uint64 `json:",omitempty"`
	// Only a Coordinator sends Groups.
	Coordinator bool           `json:"Steward,omitempty"`
	Groups      []social.Group `json:",omitempty"`
}

// resync asks a node for a full update, a full exchange, or both.
type resync struct {
	Update, Exchange bool `json:",omitempty"`
}

// Load is how many of a public shard's seats are taken, or whose a dungeon is. The empty shards up to a map's
// count have none, and nor have those that drain.
type Load struct {
	ShardName
	Taken int     `json:",omitempty"`
	Bound Binding `json:",omitzero"`
}

type revival struct {
	Character world.CharacterID
	Death     int
}

// Updates writes and reads updates.
type Updates struct {
	shared
	directory *Directory
	sender    *Sender

	next             update
	loads            map[ShardName]Load // as the others have been told
	updateAt, fullAt world.Time         // of the latest update, and the latest full one
	soon, fullWanted bool
	// groupsFrom is the latest coordinator that has sent all its groups.
	groupsFrom shard.NodeID
}

// Revived tells the other nodes of a death that has ended, because one of them may have its corpse.
func (us *Updates) Revived(id world.CharacterID, death int) {
	if !us.nodes.Alone() {
		us.next.Revived = append(us.next.Revived, revival{id, death})
	}
}

// DungeonsChanged has the next update go out soon.
func (us *Updates) DungeonsChanged() {
	us.soon = true
	us.local.Wake(us.due())
}

// GroupsChanged tells the other nodes at once.
func (us *Updates) GroupsChanged(groups []social.Group) {
	if !us.nodes.Alone() {
		us.next.Groups = groups
		us.publish()
	}
}

// tick sends the next update if it is due.
func (us *Updates) tick() {
	if us.due() <= us.local.Now() {
		us.publish()
	}
	us.local.Wake(us.due())
}

func (us *Updates) due() world.Time {
	switch {
	case us.nodes.Alone():
		return world.Never
	case us.soon || us.fullWanted:
		return us.updateAt.Add(batchPause)
	}
	return us.updateAt.Add(updatePause)
}

func (us *Updates) requestFull() {
	us.fullWanted = true
	us.local.Wake(us.due())
}

func (us *Updates) publish() {
	u, now := us.next, us.local.Now()
	u.Number, u.Coordinator, u.Full = u.Number+1, !us.social.Follower, us.fullWanted && now >= us.fullAt.Add(fullPause)
	u.LetGo, u.Unreachable, u.Exchanges = us.letGo(), us.nodes.Unreachable(), us.directory.links.fallenQuiet()
	if u.Full {
		us.fullWanted, us.fullAt, us.loads = false, now, nil
		if u.Coordinator {
			u.Groups = us.social.Groups()
		}
	}
	us.writeLoads(&u)
	us.next, us.updateAt, us.soon = update{Number: u.Number}, now, false
	us.nodes.send(0, Message{Update: &u})
}

func (us *Updates) writeLoads(u *update) {
	was := us.loads
	loads, shedding := us.local.Loads()
	us.loads, u.Shedding = make(map[ShardName]Load, len(loads)), shedding
	for _, l := range loads {
		if was[l.ShardName] != l {
			u.Loads = append(u.Loads, l)
		}
		us.loads[l.ShardName] = l
		delete(was, l.ShardName)
	}
	u.Unlisted = slices.SortedFunc(maps.Keys(was), func(a, b ShardName) int {
		return cmp.Or(cmp.Compare(a.Map, b.Map), a.Number-b.Number)
	})
}

// letGo returns the nodes that hold no shard, and to which no leftovers and no character are on their way.
// A character may carry timers, which are lost if its node stops before it arrives.
func (us *Updates) letGo() (ids []shard.NodeID) {
	for _, p := range us.nodes.peers {
		if slices.Contains(us.nodes.holders, p.id) {
			continue
		}
		if us.sender.sending[p.id] == nil && !us.sentTo(p.id) && !us.local.HandsOffTo(p.id) {
			ids = append(ids, p.id)
		}
	}
	return ids
}

func (us *Updates) sentTo(node shard.NodeID) bool {
	for _, e := range us.directory.own.sent {
		if e.Node == node {
			return true
		}
	}
	return false
}

func (us *Updates) read(from *peer, u *update) {
	self, link := us.nodes.Self, us.directory.links.to(from.id)
	follows := u.Number == from.lastUpdate+1
	from.inSync, from.lastUpdate = u.Full || from.inSync && follows, u.Number
	link.inSync = link.inSync && follows && u.Exchanges[self] <= link.received
	us.askIfOutOfSync(from)
	from.letGo, from.deaf = slices.Contains(u.LetGo, self), slices.Contains(u.Unreachable, self)
	from.shedding = u.Shedding
	from.shards.read(u)
	us.local.RemoteLoadsChanged()
	for _, revived := range u.Revived {
		us.local.RemoteRevived(revived.Character, revived.Death)
	}
	if u.Coordinator && from.id >= us.groupsFrom && us.social.Follower { // a later coordinator has a higher id
		us.social.SyncGroups(u.Groups, u.Full)
		if u.Full {
			us.groupsFrom = from.id
		}
	}
	for _, l := range u.Loads {
		if l.Bound.Owner != (Owner{}) {
			us.local.RemoteDungeon(l.Bound.Owner, l.Map)
		}
	}
}

// askIfOutOfSync asks a node to repeat all that it has said, if some of that was lost.
func (us *Updates) askIfOutOfSync(p *peer) {
	missed := resync{Update: !p.inSync, Exchange: !us.directory.links.to(p.id).inSync}
	if now := us.local.Now(); missed != (resync{}) && now >= p.askedAt.Add(fullPause/2) {
		p.askedAt = now
		us.nodes.send(p.id, Message{Resync: missed})
	}
}

func (us *Updates) resync(to shard.NodeID, asked resync) {
	if asked.Update {
		us.requestFull()
	}
	if links := us.directory.links; asked.Exchange {
		links.sendFull(links.to(to))
	}
}
