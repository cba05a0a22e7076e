package shard_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/proto"
)

func (s *stage) narrateSocial(a *actor, word *proto.Social) {
	switch what := word.What.(type) {
	case *proto.Social_Chat:
		channel := strings.TrimSpace(strings.ToLower(what.Chat.Channel.String()) + " " + what.Chat.To)
		s.tell("%s hears %s, on %s: %s", a.name, what.Chat.From, channel, what.Chat.Text)
	case *proto.Social_Invitation:
		s.tell("%s", strings.TrimSpace(fmt.Sprintf("%s is invited by %s to a %s %s",
			a.name, what.Invitation.From, what.Invitation.Circle.Label(), what.Invitation.Guild)))
	case *proto.Social_Rebuff:
		s.tell("%s rebuffed #%d: %s; %s", a.name, what.Rebuff.Seq, what.Rebuff.Reason.Label(), what.Rebuff.Detail)
	case *proto.Social_Roll:
		circle := what.Roll.Circle.Label()
		if what.Roll.Afresh {
			a.rolls[circle] = map[string]*proto.Member{}
		}
		for _, key := range what.Roll.Gone {
			delete(a.rolls[circle], key)
		}
		for _, m := range what.Roll.Members {
			a.rolls[circle][m.Key] = m
		}
	}
}

func (s *stage) tellRoll(a *actor, circle string) {
	var all []string
	for _, key := range slices.Sorted(maps.Keys(a.rolls[circle])) {
		m := a.rolls[circle][key]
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

func (s *stage) tellVigour(a *actor) {
	line := fmt.Sprintf("%s was told of %d/%d mana", a.name, a.Vigour.Mana, a.Vigour.MaxMana)
	for i, spell := range slices.Concat(a.Vigour.Cooldowns, a.Vigour.Buffs) {
		verb := map[bool]string{true: "cools for", false: "lasts"}[i < len(a.Vigour.Cooldowns)]
		line += fmt.Sprintf(", %s %s %d ms", spell.Skill, verb, int64(spell.Until)-int64(s.Now))
	}
	s.tell("%s", line)
}

func (s *stage) tellQuickbar(a *actor) {
	line := ""
	for _, slot := range a.Skillbook.Quickbar {
		line += fmt.Sprintf(" %d=%s", slot.Slot, slot.Skill+slot.Item)
	}
	s.tell("%s's quickbar:%s", a.name, line)
}
