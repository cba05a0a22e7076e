package social

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// A party whose leader has been offline for leaderGrace gets one who is online.
	leaderGrace   = time.Minute
	sweepInterval = 15 * time.Second
)

// groupEditor changes groups, and tells their members.
type groupEditor struct {
	*shared
}

// Restore loads the groups that were saved before a restart.
func (s *Service) Restore(groups []Group) {
	for _, g := range groups {
		s.groups.nextID = max(s.groups.nextID, g.ID+1)
		// A character may have been deleted, and its group not saved again.
		if normal := g.normalized(); len(normal.Members) > 0 && slices.Equal(normal.Members, g.Members) {
			s.groups.put(g, s.Now)
		} else {
			s.editor.change(g)
		}
	}
}

// RemoveFromGroups takes a character that has been deleted out of its groups.
func (s *Service) RemoveFromGroups(id world.CharacterID) {
	for _, circle := range groupCircles {
		if g := s.groups.of(id, circle); g != nil {
			s.editor.change(g.without(id))
		}
	}
}

// change is the only way that a group begins, changes or ends. The saves, the party changes and the
// messages are computed from the difference between the two states.
func (e *groupEditor) change(to Group) {
	is := to.normalized()
	stayers := e.groups.shownTo(is)
	was := e.groups.put(is, e.Now)
	if !e.Follower {
		e.outbox.Saves = append(e.outbox.Saves, is)
	}
	if len(stayers) < len(is.Members) {
		e.outbox.Grown = append(e.outbox.Grown, is)
	}
	e.tellChanges(was, to)
	for _, m := range slices.Concat(was.Members, is.Members) {
		e.outbox.Regrouped = append(e.outbox.Regrouped, m.ID)
	}
	update := &proto.Roll{Circle: is.Circle}
	for _, m := range was.Members {
		if is.indexOf(m.ID) < 0 {
			// Clients know members by name. One that has been deleted may have left its name to another.
			key := saved.NameKey(m.Name)
			if !slices.ContainsFunc(is.Members, func(other Member) bool { return saved.NameKey(other.Name) == key }) {
				update.Gone = append(update.Gone, key)
			}
			keeps := len(is.Members) == 0 && m.ID == dungeonKeeper(was, to)
			left := PartyChange{Character: m.ID, From: zoneio.PartyID(is.ID), KeepsDungeons: keeps}
			e.announceMove(Group{Circle: is.Circle}, left)
		}
	}
	for _, m := range is.Members {
		if !slices.Contains(was.Members, m) {
			update.Members = append(update.Members, e.people.entry(is.Circle, m.Name, m.Rank))
		}
		if !slices.Contains(stayers, m) {
			e.announceMove(is, PartyChange{Character: m.ID, To: zoneio.PartyID(is.ID)})
		}
	}
	e.outbox.sendRoll(update, e.people.online(stayers)...)
}

// changeFor is change at the request of a member.
func (e *groupEditor) changeFor(p *person, to Group) {
	to.ChangedBy = p.id
	e.change(to)
}

// dungeonKeeper returns the last member of a group that ends, or if all go at once, its leader.
func dungeonKeeper(was, to Group) world.CharacterID {
	if len(to.Members) > 0 {
		return to.Members[0].ID
	}
	return was.Members[0].ID
}

// announceMove reports that a character has joined or left a group, and shows it the group that it is in now.
func (e *groupEditor) announceMove(now Group, m PartyChange) {
	if now.Circle == proto.Roll_PARTY {
		e.outbox.PartyChanges = append(e.outbox.PartyChanges, m)
	}
	// A follower may hear of a move to another group before it hears of this one.
	if p := e.people.byID[m.Character]; p != nil && (now.ID != 0 || e.groups.of(p.id, now.Circle) == nil) {
		e.showGroup(now, p)
	}
}

func (e *groupEditor) showGroup(g Group, to *person) {
	roll := e.people.rollOf(g.Circle, g.Members)
	roll.Afresh, roll.Name = true, g.Name
	e.outbox.sendRoll(roll, to)
}

func (e *groupEditor) isOnline(m Member) bool {
	return e.people.byID[m.ID] != nil || e.OnlineElsewhere != nil && e.OnlineElsewhere(m.ID)
}

// noteOnline records who of a party, which may be nil, is online now.
func (e *groupEditor) noteOnline(g *group) {
	if g != nil && e.isOnline(g.Members[0]) {
		g.leaderSeen = e.Now
	}
	if g != nil && slices.ContainsFunc(g.Members, e.isOnline) {
		g.anyoneSeen = e.Now
	}
}

// sweepParties replaces the leaders who have been offline too long, and ends the parties that have expired.
func (e *groupEditor) sweepParties() {
	e.groups.sweepAt = world.Never
	if e.Follower {
		return
	}
	for _, g := range inOrder(e.groups.all) {
		if g.Circle != proto.Roll_PARTY {
			continue
		}
		e.noteOnline(g)
		e.groups.sweepAt = e.Now.Add(sweepInterval)
		first := slices.IndexFunc(g.Members, e.isOnline)
		if first < 0 && e.Now >= g.anyoneSeen.Add(e.Config.PartyExpiry) {
			e.change(Group{ID: g.ID, Circle: g.Circle})
		} else if first >= 0 && e.Now >= g.leaderSeen.Add(leaderGrace) {
			e.change(g.ledBy(g.Members[first].ID))
		}
	}
}
