package bot

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// speechPause keeps a bot within the server's allowance for chat and petitions.
const speechPause = 1100 * time.Millisecond

// socializer is the behaviour of the scenario Social. It plays with its skills, follows its
// party's leader, and at random does all that can be done with others.
type socializer struct {
	player
	speakAt time.Time
}

func (m *socializer) think(b *Bot) time.Duration {
	if b.now.After(m.speakAt) && b.session.Unanswered() == 0 {
		m.speakAt = b.now.Add(b.random.between(speechPause, 2*speechPause))
		m.socialize(b)
	}
	cast := m.castSomething(b, b.session.View.Entity(m.foe))
	if cast {
		return thinkPause
	}
	return m.player.think(b)
}

func (m *socializer) socialize(b *Bot) {
	circles, view := &b.session.Circles, b.session.View
	circle, other := proto.Roll_Circle(b.random.IntN(2)), m.knownBot(b)
	switch roll := b.random.IntN(20); {
	case len(circles.Invitations) > 0:
		i := circles.Invitations[0]
		verb := oneOf(b, proto.Petition_ACCEPT, proto.Petition_ACCEPT, proto.Petition_ACCEPT, proto.Petition_DECLINE)
		b.do(client.Petition(i.Circle, verb, i.From))
	case roll < 3 && view.Dungeon && len(circles.Party) > 0:
		b.do(client.Petition(proto.Roll_PARTY, proto.Petition_LEAVE, ""))
	case roll >= 12 && len(circles.Party) == 0:
		b.do(client.Petition(proto.Roll_PARTY, proto.Petition_ADD, other))
	case roll < 6 && circle == proto.Roll_GUILD && len(circles.Guild) == 0 && b.random.IntN(4) == 0:
		b.do(client.Petition(circle, proto.Petition_FOUND, b.config.Name))
	case roll < 6:
		b.do(client.Petition(circle, proto.Petition_ADD, other))
	case roll == 6:
		verb := oneOf(b, proto.Petition_LEAVE, proto.Petition_REMOVE, proto.Petition_PROMOTE,
			proto.Petition_DEMOTE, proto.Petition_APPOINT, proto.Petition_DISBAND)
		b.do(client.Petition(circle, verb, other))
	case roll <= 8:
		m.changeContact(b, oneOf(b, proto.Roll_FRIENDS, proto.Roll_FRIENDS, proto.Roll_IGNORED), other)
	case roll <= 10:
		b.do(client.Whisper(other, oneOf(b, remarks...)))
	case roll <= 13:
		b.do(client.Chat(proto.Chat_Channel(oneOf(b, 0, 1, 2, 2, 3, 3, 5)), oneOf(b, remarks...)))
	case roll == 14 && b.session.Account.GetRole() != "":
		b.do(client.Say(oneOf(b, "/who", "/goto "+other, "/summon "+other,
			"/give gold 5 "+other, "/mute "+other+" 2s", "/revive "+other)))
	case roll == 14 && len(view.Skillbook.GetSkills()) > 0:
		b.do(client.Assign(&proto.Shortcut{Slot: b.random.Uint32N(10), Skill: oneOf(b, view.Skillbook.Skills...).Kind}))
	default:
		m.plan(b)
	}
}

// plan heads for the map of its party's leader, or now and then for a dungeon.
func (m *socializer) plan(b *Bot) {
	dungeons := b.session.Welcome.GetDungeons()
	leader := slices.IndexFunc(b.session.Circles.Party, func(m *proto.Member) bool {
		return m.Rank == proto.Member_LEADER && m.Online
	})
	switch party := b.session.Circles.Party; {
	case b.config.At != nil:
	case leader >= 0 && party[leader].Name != b.session.View.Me().Name:
		m.goal = party[leader].Place
	case len(dungeons) > 0 && m.goal == nil && b.random.IntN(3) == 0:
		m.goal = oneOf(b, dungeons...)
	}
}

// changeContact keeps a few on a list.
func (m *socializer) changeContact(b *Bot, circle proto.Roll_Circle, name string) {
	if list := b.session.Circles.Of(circle); len(list) > b.random.IntN(4) {
		b.do(client.Petition(circle, proto.Petition_REMOVE, oneOf(b, list...).Name))
	} else {
		b.do(client.Petition(circle, proto.Petition_ADD, name))
	}
}

// knownBot returns the name of a bot that it sees or knows, which may be its own. It leaves people alone.
func (m *socializer) knownBot(b *Bot) string {
	names := []string{b.session.View.Me().Name}
	for _, e := range b.session.View.Entities {
		if e.Kind == proto.Kind_BOT && e.ID != b.session.View.Self {
			names = append(names, e.Name)
		}
	}
	for _, m := range slices.Concat(b.session.Circles.Party, b.session.Circles.Guild, b.session.Circles.Friends) {
		if strings.HasPrefix(m.Name, proto.BotPrefix) && m.Name != names[0] {
			names = append(names, m.Name)
		}
	}
	return oneOf(b, names[min(1, len(names)-1):]...)
}

// handleSocial notes a social message, and checks that it is for this bot.
func (b *Bot) handleSocial(word *proto.Social) {
	chat, circles := word.GetChat(), &b.session.Circles
	if rebuff := word.GetRebuff(); rebuff != nil {
		b.note(Note{Kind: Rebuffed, Refusal: rebuff.Reason})
	}
	if chat == nil {
		return
	}
	b.note(Note{Kind: Heard})
	own := proto.BotPrefix + b.config.Name
	ignored := slices.ContainsFunc(circles.Ignored, func(m *proto.Member) bool { return m.Name == chat.From })
	if ignored || chat.To != "" && chat.To != own && chat.From != own {
		b.violate(client.Overheard, fmt.Sprintf("it heard {%v}", chat))
	}
}
