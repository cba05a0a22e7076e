// Package chat is all that clients say: lines of chat, commands that start with "/", petitions about parties and
// guilds, lists of contacts, and messages for the game's handlers. A zone checks each for its shape and its rate,
// and reports to the roster what concerns more than itself.
package chat

import (
	"encoding/json"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// A character may say a line every lineGap, and save up lineBurst lines.
	lineGap   clock.Time = 1000
	lineBurst clock.Time = 5
	// MaxData is the bytes of JSON in a message, a timer or a field.
	MaxData = 8 << 10
)

// lineCosts is how many lines of a character's allowance one on each channel takes.
var lineCosts = map[proto.Chat_Channel]float64{
	proto.Chat_LOCAL: 1, proto.Chat_PARTY: 1, proto.Chat_GUILD: 1, proto.Chat_WHISPER: 1,
	proto.Chat_MAP: 3, proto.Chat_REALM: 5,
}

// Rules is the chat of one zone.
type Rules struct {
	z *rules.Zone
	// ignored has the name keys of those whom a character ignores.
	ignored    *entity.Component[[]string]
	mutedUntil *entity.Component[clock.Time]
	groups     *entity.Component[zoneio.Groups]
	request    request
}

// New adds chat to a zone.
func New(z *rules.Zone) *Rules {
	r := &Rules{
		z: z, ignored: entity.NewComponent[[]string](z.Entities),
		mutedUntil: entity.NewComponent[clock.Time](z.Entities), groups: entity.NewComponent[zoneio.Groups](z.Entities),
	}
	const flags = command.Always | command.NoHandlers
	say := command.Handle(z.Commands, r.say, flags)
	say.RunsHandlers = func(c *proto.Command) bool { return strings.HasPrefix(c.GetSay(), "/") }
	command.Handle(z.Commands, func(by command.Request, c *proto.Command_Chat) zone.Refusal {
		return r.chat(by, c.Chat)
	}, flags)
	command.Handle(z.Commands, func(by command.Request, c *proto.Command_Petition) zone.Refusal {
		return r.petition(by, c.Petition)
	}, flags)
	command.Handle(z.Commands, r.message, command.Always)
	z.On.Loading.Subscribe(func(e *entity.Entity) { r.setContacts(e, e.Player.Contacts) })
	z.On.Arrived.Subscribe(func(a zone.Arrival) {
		r.setMute(a.Entity, a.Order.MutedUntil)
		r.setGroups(a.Entity, a.Order.Groups)
	})
	zone.HandleCharacterOrder(z.State, r.setGroups)
	zone.HandleCharacterOrder(z.State, func(e *entity.Entity, o zoneio.Mute) { r.setMute(e, o.Until) })
	zone.HandleCharacterOrder(z.State, func(e *entity.Entity, o zoneio.Notice) { z.Views.Notice(e, o.Text) })
	return r
}

func (r *Rules) say(by command.Request, c *proto.Command_Say) zone.Refusal {
	if line, isCommand := strings.CutPrefix(c.Say, "/"); isCommand && zoneio.ValidChatLine(c.Say) {
		return r.slash(by, line)
	}
	return r.chat(by, &proto.Chat{Channel: proto.Chat_LOCAL, Text: c.Say})
}

func (r *Rules) chat(by command.Request, c *proto.Chat) zone.Refusal {
	e := by.Actor
	switch {
	case c.Channel == proto.Chat_LOCAL && !e.Alive():
		return zone.Refuse(proto.Reason_DEAD)
	case !zoneio.ValidChatLine(c.Text), lineCosts[c.Channel] == 0,
		c.Channel == proto.Chat_WHISPER && !CouldBeName(c.To):
		return zone.Refuse(proto.Reason_INVALID)
	case by.Sender.MutedFor > 0:
		return r.RefuseMuted(by)
	}
	if refused := r.SpendLines(e, lineCosts[c.Channel]); refused != zone.Accepted {
		return refused
	}
	if c.Channel == proto.Chat_LOCAL {
		r.Speak(e, c.Text, Author{})
	} else {
		r.z.Report(e.Player.ID, zoneio.Said{Seq: by.Seq, Channel: c.Channel, To: c.To, Text: c.Text})
	}
	return zone.Accepted
}

// SpendLines takes so many lines of e's allowance, if it has them.
func (r *Rules) SpendLines(e *entity.Entity, lines float64) zone.Refusal {
	p, cost := e.Player, clock.Time(lines*float64(lineGap))
	if allowedAt := p.QuietAt + cost - lineBurst*lineGap; r.z.Now < allowedAt {
		return r.z.RefuseUntil(proto.Reason_COOLDOWN, allowedAt)
	}
	p.QuietAt = max(p.QuietAt, r.z.Now) + cost
	return zone.Accepted
}

func (r *Rules) message(by command.Request, c *proto.Command_Message) zone.Refusal {
	m := event.Message{ID: by.Actor.ID, Name: content.Key(c.Message.Name), Data: json.RawMessage(c.Message.Json)}
	if !r.z.Handlers.Handles(m.Topic()) {
		return zone.Refuse(proto.Reason_UNKNOWN_COMMAND)
	}
	if len(m.Data) > MaxData {
		return zone.Refuse(proto.Reason_INVALID)
	}
	if _, ok := script.ParseJSON(c.Message.Json); !ok {
		return zone.Refuse(proto.Reason_INVALID)
	}
	return runHandlers(r, by, m, HasText(m.Data))
}
