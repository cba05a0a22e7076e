package chat

import (
	"slices"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/zoneio"
)

// shorthand is a line of chat that starts with "/", and stands for a chat or a petition.
type shorthand struct {
	word, usage string
	// run is given the rest of the line.
	run runner
}

type runner func(r *Rules, by command.Request, rest string) zone.Refusal

var shorthands = []shorthand{
	{"w", "NAME TEXT: whisper", whisper},
	{"p", "TEXT: tell your party", onChannel(proto.Chat_PARTY)},
	{"g", "TEXT: tell your guild", onChannel(proto.Chat_GUILD)},
	{"map", "TEXT: tell everyone on this map", onChannel(proto.Chat_MAP)},
	{"realm", "TEXT: tell everyone", onChannel(proto.Chat_REALM)},
	{"invite", "NAME: ask someone into your party", withVerb(proto.Roll_PARTY, proto.Petition_ADD)},
	{"party", "invite|kick|leader NAME, or accept|decline|leave|disband", inCircle(proto.Roll_PARTY)},
	{
		"guild", "create|invite|kick|promote|demote|leader NAME, or accept|decline|leave|disband",
		inCircle(proto.Roll_GUILD),
	},
	{"friend", "NAME: see when someone is online", withVerb(proto.Roll_FRIENDS, proto.Petition_ADD)},
	{"unfriend", "NAME", withVerb(proto.Roll_FRIENDS, proto.Petition_REMOVE)},
	{"ignore", "NAME: hear nothing from someone", withVerb(proto.Roll_IGNORED, proto.Petition_ADD)},
	{"unignore", "NAME", withVerb(proto.Roll_IGNORED, proto.Petition_REMOVE)},
}

// verbs is in the order of [proto.Petition_Verb].
var verbs = []string{"invite", "kick", "accept", "decline", "leave", "promote", "demote", "leader", "disband", "create"}

func cutWord(line string) (word, rest string) {
	word, rest, _ = strings.Cut(line, " ")
	return word, strings.TrimSpace(rest)
}

func whisper(r *Rules, by command.Request, rest string) zone.Refusal {
	name, text := cutWord(rest)
	return r.chat(by, &proto.Chat{Channel: proto.Chat_WHISPER, To: name, Text: text})
}

func onChannel(channel proto.Chat_Channel) runner {
	return func(r *Rules, by command.Request, text string) zone.Refusal {
		return r.chat(by, &proto.Chat{Channel: channel, Text: text})
	}
}

func withVerb(circle proto.Roll_Circle, verb proto.Petition_Verb) runner {
	return func(r *Rules, by command.Request, name string) zone.Refusal {
		return r.petition(by, &proto.Petition{Circle: circle, Verb: verb, Name: name})
	}
}

func inCircle(circle proto.Roll_Circle) runner {
	return func(r *Rules, by command.Request, rest string) zone.Refusal {
		word, name := cutWord(rest)
		if verb := slices.Index(verbs, content.Key(word)); verb >= 0 {
			return withVerb(circle, proto.Petition_Verb(verb))(r, by, name)
		}
		return zone.Refuse(proto.Reason_INVALID)
	}
}

// slash carries out a line of chat, without its "/". A handler that names its word comes first.
func (r *Rules) slash(by command.Request, line string) zone.Refusal {
	word, rest := cutWord(line)
	e, c := by.Actor, event.Command{ID: by.Actor.ID, Name: content.Key(word), Text: rest}
	at := slices.IndexFunc(shorthands, func(s shorthand) bool { return s.word == c.Name })
	switch {
	case by.Sender.StaffCommand:
		return r.relay(by, c.Name, line)
	case at < 0 && c.Name != "help" || r.z.Handlers.Names(c.Topic()):
		return r.runCommand(by, c)
	case at < 0:
		return r.help(e)
	}
	refused := shorthands[at].run(r, by, rest)
	if refused.Reason == proto.Reason_INVALID {
		r.z.Views.Notice(e, "Write it as /"+c.Name+" "+shorthands[at].usage)
	}
	return refused
}

// runCommand gives a command to the game's handlers. It counts against the rate of chat even if they refuse it.
func (r *Rules) runCommand(by command.Request, c event.Command) zone.Refusal {
	e := by.Actor
	if !e.Alive() {
		return zone.Refuse(proto.Reason_DEAD)
	}
	if refused := r.SpendLines(e, 1); refused != zone.Accepted {
		return refused
	}
	if !r.z.Handlers.Handles(c.Topic()) {
		return zone.Refuse(proto.Reason_UNKNOWN_COMMAND)
	}
	return runHandlers(r, by, c, true)
}

// relay leaves a line of the staff's to the admin API, which adds to the help too.
func (r *Rules) relay(by command.Request, word, line string) (refused zone.Refusal) {
	e := by.Actor
	switch {
	case word == "help":
		refused = r.help(e)
	case word == "announce" && by.Sender.MutedFor > 0:
		refused = r.RefuseMuted(by)
	default:
		refused = r.SpendLines(e, 1)
	}
	if refused == zone.Accepted {
		r.z.Report(e.Player.ID, zoneio.StaffCommanded{Line: line})
	}
	return refused
}

func (r *Rules) help(e *entity.Entity) zone.Refusal {
	if refused := r.SpendLines(e, 1); refused != zone.Accepted {
		return refused
	}
	own := r.z.Handlers.Subjects(event.Command{}.Topic().Name)
	for _, s := range shorthands {
		if !slices.Contains(own, s.word) {
			r.z.Views.Notice(e, "/"+s.word+" "+s.usage)
		}
	}
	for words := range slices.Chunk(own, 8) {
		r.z.Views.Notice(e, "This world has /"+strings.Join(words, ", /"))
	}
	return zone.Accepted
}
