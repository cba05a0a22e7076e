package roster

import (
	"slices"

	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/shard/roster/internal/cluster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Social is the settings for parties, guilds and chat. A zero means the default.
type Social = social.Config

// chat tells the social service who is online, and delivers its messages to clients.
type chat struct {
	*step
	parties *parties
}

func (ch *chat) hasClient(id world.CharacterID) bool {
	if e, ok := ch.directory.Find(id); ok {
		return !e.Away && (e.Node == ch.config.Node || ch.nodes.Reachable(e.Node))
	}
	return ch.presences.byID[id].wanted != nil
}

// arrive tells the social service that a shard has admitted p.
func (ch *chat) arrive(p *presence) {
	first := !p.arrived
	p.arrived = true
	ch.directory.Arrived(p.id, p.name)
	ch.social.Arrive(&p.handoff.sent.Character, p.location.location())
	if first {
		ch.watchFor(p.id)
	}
}

// watchFor has this node hear of a character's party, guild and friends. It returns their names.
func (ch *chat) watchFor(id world.CharacterID) (names []string) {
	if ch.nodes.Alone() {
		return nil
	}
	ch.social.Interests(slices.Values([]world.CharacterID{id}), func(name string, vitals bool) {
		names = append(names, name)
		ch.directory.Watch(name, vitals)
	})
	return names
}

// prepareFor calls then once this node knows where the party, the guild and the friends of a character are.
func (ch *chat) prepareFor(c *world.Character, then func()) {
	names := ch.watchFor(c.ID)
	for _, contact := range c.Contacts {
		if !contact.Ignored {
			names = append(names, contact.Name)
		}
	}
	ch.directory.Look(cluster.Lookup{Names: names, Patience: cluster.LoginPatience, Then: then})
}

// hasPartyElsewhere reports whether a member of a character's party is online on another node.
func (ch *chat) hasPartyElsewhere(id world.CharacterID) bool {
	_, members := ch.social.Party(id)
	return slices.ContainsFunc(members, func(m social.Member) bool {
		_, elsewhere := ch.directory.Find(m.ID)
		return elsewhere
	})
}

// depart tells the social service that p is no longer one of this node's.
func (ch *chat) depart(p *presence) {
	for _, m := range p.held {
		ch.social.Lost(m)
	}
	p.arrived, p.greeted, p.held, p.written = false, nil, nil, nil
	ch.directory.Left(p.id)
	ch.parties.check(p)
}

// handleReport passes a shard's report on to the social service.
func (ch *chat) handleReport(m Report) {
	switch news := m.News.(type) {
	case zoneio.Vitals:
		notable := ch.social.SetVitals(m.Character, news)
		if notable || ch.hasPartyElsewhere(m.Character) {
			ch.directory.Changed(m.Character)
		}
	case zoneio.Said:
		names, pass := ch.social.Say(m.Character, news)
		ch.directory.Look(cluster.Lookup{Names: names, Patience: cluster.ChatPatience, For: m.Character, Then: pass})
	case zoneio.Petitioned:
		ch.forwarder.Petition(m.Character, ch.presences.byID[m.Character].name, news)
	case zoneio.ContactsChanged:
		ch.social.SetContacts(m.Character, news.Contacts)
		ch.watchFor(m.Character)
		ch.directory.Changed(m.Character)
	}
}

// flush does what the social service has asked for in this step.
func (ch *chat) flush() {
	out := ch.social.Take()
	if len(out.Saves) > 0 {
		ch.emit(SaveGroups{out.Saves})
		ch.updates.GroupsChanged(out.Saves)
	}
	for _, g := range out.Grown {
		at := slices.IndexFunc(g.Members, func(m social.Member) bool { return ch.presences.byID[m.ID] != nil })
		if at >= 0 {
			ch.watchFor(g.Members[at].ID)
		}
	}
	for _, move := range out.PartyChanges {
		ch.parties.changed(move)
	}
	slices.Sort(out.Regrouped)
	for _, id := range slices.Compact(out.Regrouped) {
		// If it departs before this arrives, its admission says the same.
		if p := ch.presences.byID[id]; p != nil && p.location != nil {
			ch.order(p, ch.social.GroupsOf(id), nil)
		}
	}
	for _, message := range out.Messages {
		switch {
		case message.Broadcast != nil:
			ch.forwarder.Broadcast(message)
		case message.LookUp != "":
			ch.directory.Look(cluster.Lookup{
				Names: []string{message.LookUp}, Patience: cluster.ChatPatience, Then: func() { ch.distribute(message, 0) },
			})
		default:
			ch.distribute(message, 0)
		}
	}
	ch.wake(ch.social.Due())
	if ch.social.HasMessages() { // about whispers that could not be delivered
		ch.flush()
	}
}

// mute records how much longer the account of a character may not chat, and tells its zone.
func (ch *chat) mute(m Mute) {
	p := ch.presences.byID[m.Character]
	if p == nil {
		return
	}
	p.mutedUntil = ch.now.Add(m.For)
	if p.location != nil {
		ch.order(p, zoneio.Mute{Until: p.mutedUntil}, nil)
	}
}

// distribute delivers a message that has passed so many nodes, and forwards it to its readers on other nodes.
func (ch *chat) distribute(m social.Message, hops int) {
	var elsewhere []world.CharacterID
	for _, id := range m.To {
		if p := ch.presences.byID[id]; p != nil && p.route != nil {
			ch.deliver(p, m)
		} else if m.Forward {
			elsewhere = append(elsewhere, id)
		}
	}
	if len(elsewhere) > 0 {
		m.To = elsewhere
		ch.forwarder.Forward(m, hops)
	}
}
