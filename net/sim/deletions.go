package sim

import (
	"cmp"

	"github.com/tickhold/tickhold/shard"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
)

// deletion is a request to delete a character, and the sink that gets its answer.
type deletion struct {
	node      *node
	character world.CharacterID
	answered  bool
}

// deleteCharacter asks a node to delete a character, which may be anywhere and doing anything. Often the
// character is kicked first, so that the deletion meets its logout, its last save and its next login.
func (f *faults) deleteCharacter() {
	s := f.sim
	p, n := pick(s, s.players...), s.anyNode()
	if p.id() == 0 {
		return
	}
	if s.chance(0.7) {
		s.tellAll(roster.Kick{Name: proto.BotPrefix + p.name})
		n = pick(s, n, cmp.Or(p.node, n))
	}
	d := &deletion{node: n, character: p.id()}
	s.deletions = append(s.deletions, d)
	n.Send(roster.Delete{Character: d.character, Asker: d})
}

func (d *deletion) Send([]byte) {}

func (d *deletion) End(reason proto.Reason) {
	_, exists := d.node.disk.characters[d.character]
	if gone := reason == proto.Reason_NONE || reason == proto.Reason_NO_SUCH_CHARACTER; d.answered || gone && exists {
		fail("deletions", "the deletion of character %d got %v; it was answered before: %t",
			d.character, reason, d.answered)
	}
	d.answered = true
	switch reason {
	case proto.Reason_NONE:
		d.node.Send(roster.Login{Route: shard.NewRoute(d.character, lateLogin(d.character), 1)})
	case proto.Reason_CHARACTER_ONLINE:
		d.node.tally["deletions refused"]++
	}
}

// lateLogin is the sink of a login to a character that has just been deleted.
type lateLogin world.CharacterID

func (l lateLogin) Send([]byte)      { fail("deletions", "character %d logs in after its deletion", l) }
func (l lateLogin) End(proto.Reason) {}

// startOver has a player whose character has been deleted come back as a newcomer.
func (p *player) startOver() {
	p.hangUp()
	if p.memory != nil {
		*p.memory = bot.Memory{}
	}
}

// checkDeletion runs just before a character is deleted. No node with a lease may have it in a zone.
func (d *disk) checkDeletion(c world.Character) {
	for _, n := range d.sim.nodes {
		if r := n.owners[c.ID]; r != nil && (!n.clustered || d.member(n.self.ID) != nil) {
			fail("deletions", "%s is deleted while it is in shard %d", c.Name, r.shard.ID)
		}
	}
}

// checkExists fails if a character that something happens to has been deleted.
func (d *disk) checkExists(what string, c world.Character) {
	if _, ok := d.characters[c.ID]; !ok {
		fail("deletions", "%s %s after its deletion", c.Name, what)
	}
}

// checkMembersExist runs once messages have settled. Among several nodes, the message that takes a deleted
// character out of its groups may be lost, and then the next coordinator finds it in the database.
func (s *sim) checkMembersExist() {
	if s.clustered {
		return
	}
	for _, g := range s.groups.inOrder() {
		for _, m := range g.Members {
			s.disk.checkExists("is in a group", world.Character{ID: m.ID, Name: m.Name})
		}
	}
}

// checkDeletionsAnswered runs at the end.
func (s *sim) checkDeletionsAnswered() {
	for _, d := range s.deletions {
		if !d.answered && !d.node.gone {
			fail("deletions", "the deletion of character %d was never answered", d.character)
		}
	}
}
