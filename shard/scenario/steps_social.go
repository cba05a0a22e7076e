package scenario

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/proto"
)

// socialArea is chat, parties, guilds and friends.
func socialArea() area {
	return area{
		title: "Chat and groups",
		steps: []step{
			{"party", "LEADER MEMBER...", "Forms a party, in a tenth of a second.", formParty},
			{"mute", "NAME TIME", "Mutes the character's account for a time. `0s` lifts a mute.",
				func(s *stage, args []string) { s.Mute(s.actor(args[0]).id, s.duration(args[1])) }},
		},
		actions: []action{
			{"say", "[TEXT...]", "Says a line, or gives a command such as `/invite bo`.",
				func(s *stage, a *actor, args []string) { s.do(a, "say: %q", text(args)) }},
			{"party", "", "Shows the character's party.", tellRoll("party")},
			{"guild", "", "Shows its guild.", tellRoll("guild")},
			{"friends", "", "Shows its friends.", tellRoll("friends")},
			{"ignored", "", "Shows whom it ignores.", tellRoll("ignored")},
		},
		settings: []setting{
			{"party_size", "NUMBER", "`social.party_size`",
				func(s *stage, c *Settings, value string) { c.Social.PartySize = s.numberIn(value, 2, 100) }},
			{"party_expiry", "TIME", "`social.party_expiry`",
				func(s *stage, c *Settings, value string) { c.Social.PartyExpiry = s.duration(value) }},
			{"broadcast_rate", "NUMBER", "`social.broadcast_rate`",
				func(s *stage, c *Settings, value string) { c.Social.BroadcastRate = s.numberIn(value, 0, 10_000) }},
		},
		message: narrateSocial,
		event:   narrateChat,
	}
}

// socialState is what a client has been told of its groups.
type socialState struct {
	rolls map[string]map[string]*proto.Member // by circle and key
}

func formParty(s *stage, names []string) {
	for _, name := range names[1:] {
		s.act(s.actor(names[0]), "say", "/invite", name)
	}
	s.wait(tick)
	s.told = slices.DeleteFunc(s.told, func(line string) bool { return strings.Contains(line, "is invited") })
	for _, name := range names[1:] {
		s.act(s.actor(name), "say", "/party accept")
	}
	s.wait(9 * tick)
}

func narrateChat(s *stage, a *actor, event *proto.Event) {
	switch what := event.What.(type) {
	case *proto.Event_Speech:
		s.tell("%s hears %s: %s", a.name, what.Speech.Name, what.Speech.Text)
	case *proto.Event_Announcement:
		s.tell("%s is told: %s", a.name, what.Announcement)
	case *proto.Event_Notice:
		s.tell("%s is told: %s", a.name, what.Notice)
	}
}

func narrateSocial(s *stage, a *actor, m *proto.ServerMessage) {
	switch what := m.GetSocial().GetWhat().(type) {
	case *proto.Social_Chat:
		channel := strings.TrimSpace(strings.ToLower(what.Chat.Channel.String()) + " " + what.Chat.To)
		s.tell("%s hears %s, on %s: %s", a.name, what.Chat.From, channel, what.Chat.Text)
	case *proto.Social_Invitation:
		s.tell("%s is invited by %s to a %s %s",
			a.name, what.Invitation.From, what.Invitation.Circle.Label(), what.Invitation.Guild)
	case *proto.Social_Rebuff:
		s.tell("%s rebuffed #%d: %s; %s", a.name, what.Rebuff.Seq, what.Rebuff.Reason.Label(), what.Rebuff.Detail)
	case *proto.Social_Roll:
		stateOf[socialState](a).apply(what.Roll)
	}
}

func (state *socialState) apply(roll *proto.Roll) {
	circle := roll.Circle.Label()
	if state.rolls == nil {
		state.rolls = map[string]map[string]*proto.Member{}
	}
	if roll.Afresh {
		state.rolls[circle] = map[string]*proto.Member{}
	}
	for _, key := range roll.Gone {
		delete(state.rolls[circle], key)
	}
	for _, m := range roll.Members {
		state.rolls[circle][m.Key] = m
	}
}

func tellRoll(circle string) func(*stage, *actor, []string) {
	return func(s *stage, a *actor, _ []string) {
		var all []string
		members := stateOf[socialState](a).rolls[circle]
		for _, key := range slices.Sorted(maps.Keys(members)) {
			m := members[key]
			line := m.Name + map[proto.Member_Rank]string{proto.Member_LEADER: "**", proto.Member_OFFICER: "*"}[m.Rank]
			if m.Shard > 0 {
				line += fmt.Sprintf(" (%s/%d %d,%d, %d/%d%s)", m.Place.Map, m.Shard, m.Place.X, m.Place.Y,
					m.Health, m.MaxHealth, map[bool]string{true: ", dead"}[m.Dead])
			} else if m.Online {
				line += fmt.Sprintf(" (%s, level %d)", m.Place.Map, m.Level)
			}
			all = append(all, line)
		}
		s.tell("%s's %s: [%s]", a.name, circle, strings.Join(all, ", "))
	}
}
