package client

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
)

// Circles is the lists of people that a character has. It outlasts handoffs.
type Circles struct {
	Party, Guild, Friends, Ignored []*proto.Member
	GuildName                      string
	// Invitations is those that the client has not answered, the latest last. They may have expired.
	Invitations []*proto.Invitation
}

// Of returns the list of a circle.
func (c *Circles) Of(circle proto.Roll_Circle) []*proto.Member { return *c.list(circle) }

func (c *Circles) list(circle proto.Roll_Circle) *[]*proto.Member {
	switch circle {
	case proto.Roll_PARTY:
		return &c.Party
	case proto.Roll_GUILD:
		return &c.Guild
	case proto.Roll_FRIENDS:
		return &c.Friends
	case proto.Roll_IGNORED:
		return &c.Ignored
	}
	return new([]*proto.Member) // one that a later server has
}

// maxInvitations is as many as a server keeps.
const maxInvitations = 8

func (c *Circles) apply(m *proto.Social) {
	if i := m.GetInvitation(); i != nil {
		c.Invitations = append(c.Invitations[max(0, len(c.Invitations)+1-maxInvitations):], i)
	}
	roll := m.GetRoll()
	if roll == nil {
		return
	}
	list := c.list(roll.Circle)
	if roll.Afresh {
		*list = nil
		if roll.Circle == proto.Roll_GUILD {
			c.GuildName = roll.Name
		}
	}
	*list = slices.DeleteFunc(*list, func(old *proto.Member) bool { return slices.Contains(roll.Gone, old.Key) })
	for _, m := range roll.Members {
		if at := slices.IndexFunc(*list, func(old *proto.Member) bool { return old.Key == m.Key }); at >= 0 {
			(*list)[at] = m
		} else {
			*list = append(*list, m)
		}
	}
}

// answered forgets the invitations that a command, which may be no petition, answers.
func (c *Circles) answered(p *proto.Petition) {
	if verb := p.GetVerb(); verb == proto.Petition_ACCEPT || verb == proto.Petition_DECLINE {
		c.Invitations = slices.DeleteFunc(c.Invitations, func(i *proto.Invitation) bool {
			return i.Circle == p.Circle && (p.Name == "" || p.Name == i.From)
		})
	}
}

// Chat returns the command to say a line on a channel.
func Chat(channel proto.Chat_Channel, text string) *proto.Command {
	return &proto.Command{Action: &proto.Command_Chat{Chat: &proto.Chat{Channel: channel, Text: text}}}
}

// Whisper returns the command to say a line to one character, wherever it is.
func Whisper(to, text string) *proto.Command {
	return &proto.Command{
		Action: &proto.Command_Chat{Chat: &proto.Chat{Channel: proto.Chat_WHISPER, To: to, Text: text}},
	}
}

// Petition returns the command that asks for a change in a circle.
func Petition(circle proto.Roll_Circle, verb proto.Petition_Verb, name string) *proto.Command {
	return &proto.Command{
		Action: &proto.Command_Petition{Petition: &proto.Petition{Circle: circle, Verb: verb, Name: name}},
	}
}
