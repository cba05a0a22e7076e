package world

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tickhold/tickhold/proto"
)

const (
	maxContacts = 100
	// petitionCost, in lines of chat, lets an officer click through a list.
	petitionCost = 0.25
	// maxNameLength, in characters, is that of the longest name of a character or a guild.
	maxNameLength = 32
)

func couldBeName(name string) bool {
	return Sayable(name) && utf8.RuneCountInString(name) <= maxNameLength
}

func (z *Zone) petition(e *entity, p Petitioned) refusal {
	if p.Name = strings.TrimSpace(p.Name); p.Name != "" && !couldBeName(p.Name) {
		return refuse(proto.Reason_INVALID)
	}
	if refused := z.spendBreath(e, petitionCost); refused != accepted {
		return refused
	}
	switch p.Circle {
	case proto.Roll_PARTY, proto.Roll_GUILD:
		z.report(e.player.ID, p)
		return accepted
	case proto.Roll_FRIENDS, proto.Roll_IGNORED:
		return z.changeContact(e, p.Verb, Contact{p.Name, p.Circle == proto.Roll_IGNORED})
	}
	return refuse(proto.Reason_INVALID)
}

// changeContact adds or removes one. To add a name to one list takes it off the other.
func (z *Zone) changeContact(e *entity, verb proto.Petition_Verb, c Contact) refusal {
	p, key, adding := e.player, NameKey(c.Name), verb == proto.Petition_ADD
	kept := slices.DeleteFunc(slices.Clone(p.Contacts), func(old Contact) bool {
		return (adding || old.Ignored == c.Ignored) && NameKey(old.Name) == key
	})
	switch {
	case !adding && verb != proto.Petition_REMOVE, key == "", key == NameKey(e.name), strings.ContainsFunc(c.Name, unicode.IsSpace):
		return refuse(proto.Reason_INVALID)
	case !adding && len(kept) == len(p.Contacts):
		return refuse(proto.Reason_NOT_A_MEMBER)
	case adding && len(kept) >= maxContacts:
		return refuse(proto.Reason_FULL)
	case adding:
		kept = append(kept, c)
	}
	p.setContacts(kept)
	z.save(e)
	z.report(p.ID, Acquainted{kept})
	return accepted
}

func (p *player) setContacts(all []Contact) {
	p.Contacts, p.ignored = all, nil
	for _, c := range all {
		if c.Ignored {
			p.ignored = append(p.ignored, NameKey(c.Name))
		}
	}
}

// ignores reports whether the character e wants to hear nothing from another entity.
func (e *entity) ignores(other *entity) bool {
	return len(e.player.ignored) > 0 && other.player != nil && slices.Contains(e.player.ignored, NameKey(other.name))
}
