package chat

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	maxContacts = 100
	// petitionCost, in lines of chat, lets an officer click through a list.
	petitionCost = 0.25
	// maxNameLength, in characters, is that of the longest name of a character or a guild.
	maxNameLength = 32
)

// CouldBeName reports whether a text has the shape of a name.
func CouldBeName(name string) bool {
	return zoneio.ValidChatLine(name) && utf8.RuneCountInString(name) <= maxNameLength
}

func (r *Rules) petition(by command.Request, p *proto.Petition) zone.Refusal {
	e, name := by.Actor, strings.TrimSpace(p.Name)
	if name != "" && !CouldBeName(name) {
		return zone.Refuse(proto.Reason_INVALID)
	}
	ofGroup := p.Circle == proto.Roll_PARTY || p.Circle == proto.Roll_GUILD
	if ofGroup && (p.Verb == proto.Petition_ADD || p.Verb == proto.Petition_FOUND) && by.Sender.MutedFor > 0 {
		return r.RefuseMuted(by) // Others would read the invitation, or the guild's name.
	}
	if refused := r.SpendLines(e, petitionCost); refused != zone.Accepted {
		return refused
	}
	switch p.Circle {
	case proto.Roll_PARTY, proto.Roll_GUILD:
		r.z.Report(e.Player.ID, zoneio.Petitioned{Seq: by.Seq, Circle: p.Circle, Verb: p.Verb, Name: name})
		return zone.Accepted
	case proto.Roll_FRIENDS, proto.Roll_IGNORED:
		return r.changeContact(e, p.Verb, saved.Contact{Name: name, Ignored: p.Circle == proto.Roll_IGNORED})
	}
	return zone.Refuse(proto.Reason_INVALID)
}

// changeContact adds or removes one. To add a name to one list takes it off the other.
func (r *Rules) changeContact(e *entity.Entity, verb proto.Petition_Verb, c saved.Contact) zone.Refusal {
	p, key, adding := e.Player, saved.NameKey(c.Name), verb == proto.Petition_ADD
	kept := slices.DeleteFunc(slices.Clone(p.Contacts), func(old saved.Contact) bool {
		return (adding || old.Ignored == c.Ignored) && saved.NameKey(old.Name) == key
	})
	badName := key == "" || key == saved.NameKey(e.Name) || strings.ContainsFunc(c.Name, unicode.IsSpace)
	switch {
	case badName, !adding && verb != proto.Petition_REMOVE:
		return zone.Refuse(proto.Reason_INVALID)
	case !adding && len(kept) == len(p.Contacts):
		return zone.Refuse(proto.Reason_NOT_A_MEMBER)
	case adding && len(kept) >= maxContacts:
		return zone.Refuse(proto.Reason_FULL)
	case adding:
		kept = append(kept, c)
	}
	r.ReplaceContacts(e, kept)
	return zone.Accepted
}

// ReplaceContacts gives a character other friends and ignored names.
func (r *Rules) ReplaceContacts(e *entity.Entity, all []saved.Contact) {
	r.setContacts(e, all)
	r.z.Saves.ThisStep(e)
	r.z.Report(e.Player.ID, zoneio.ContactsChanged{Contacts: all})
}

func (r *Rules) setContacts(e *entity.Entity, all []saved.Contact) {
	var ignored []string
	for _, c := range all {
		if c.Ignored {
			ignored = append(ignored, saved.NameKey(c.Name))
		}
	}
	e.Player.Contacts, *r.ignored.Of(e) = all, ignored
}

// Ignores reports whether a character wants to hear nothing from another entity.
func (r *Rules) Ignores(character *entity.Body, other *entity.Entity) bool {
	return other.Player != nil && r.IgnoresName(character, other.Name)
}

// IgnoresName is [Rules.Ignores] for a character that may be anywhere.
func (r *Rules) IgnoresName(character *entity.Body, name string) bool {
	ignored := *r.ignored.Find(character)
	return len(ignored) > 0 && slices.Contains(ignored, saved.NameKey(name))
}
