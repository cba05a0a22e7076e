package world

import (
	"slices"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/script"
)

// shorthand is a line of chat that starts with '/', and stands for a [Chat] or a [Petition].
type shorthand struct {
	word, usage string
	// expand is given the rest of the line.
	expand func(rest string) Command
}

var shorthands = []shorthand{
	{"w", "NAME TEXT: whisper", func(rest string) Command {
		name, text := cutWord(rest)
		return Command{Action: Chat, X: int32(proto.Chat_WHISPER), Text: text, Data: name}
	}},
	{"p", "TEXT: tell your party", onChannel(proto.Chat_PARTY)},
	{"g", "TEXT: tell your guild", onChannel(proto.Chat_GUILD)},
	{"map", "TEXT: tell everyone on this map", onChannel(proto.Chat_MAP)},
	{"realm", "TEXT: tell everyone", onChannel(proto.Chat_REALM)},
	{"invite", "NAME: ask someone into your party", withVerb(proto.Roll_PARTY, proto.Petition_ADD)},
	{"party", "invite|kick|leader NAME, or accept|decline|leave|disband", inCircle(proto.Roll_PARTY)},
	{"guild", "create|invite|kick|promote|demote|leader NAME, or accept|decline|leave|disband", inCircle(proto.Roll_GUILD)},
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

func onChannel(channel proto.Chat_Channel) func(string) Command {
	return func(text string) Command { return Command{Action: Chat, X: int32(channel), Text: text} }
}

func withVerb(circle proto.Roll_Circle, verb proto.Petition_Verb) func(string) Command {
	return func(name string) Command {
		return Command{Action: Petition, X: int32(circle), Y: int32(verb), Data: name}
	}
}

func inCircle(circle proto.Roll_Circle) func(string) Command {
	return func(rest string) Command {
		word, name := cutWord(rest)
		if verb := slices.Index(verbs, content.Key(word)); verb >= 0 {
			return withVerb(circle, proto.Petition_Verb(verb))(name)
		}
		return Command{Refused: proto.Reason_INVALID}
	}
}

// slash obeys a line of chat, without its '/'. A script that names its word comes first.
func (z *Zone) slash(e *entity, c *Command, line string) refusal {
	word, rest := cutWord(line)
	word = content.Key(word)
	at := slices.IndexFunc(shorthands, func(s shorthand) bool { return s.word == word })
	switch {
	case c.ForStaff:
		return z.relay(e, word, line)
	case at < 0 && word != "help" || z.world.Scripts.Names(script.Command, word):
		return z.runCommand(e, word, rest)
	case at < 0:
		return z.help(e)
	}
	meant := shorthands[at].expand(rest)
	meant.Seq, meant.Epoch, meant.MutedFor = c.Seq, c.Epoch, c.MutedFor
	refused := z.obey(e, &meant)
	if refused.reason == proto.Reason_INVALID {
		z.tellNotice(e, "Write it as /"+word+" "+shorthands[at].usage)
	}
	return refused
}

// relay leaves a line to the admin API, which adds to the help too.
func (z *Zone) relay(e *entity, word, line string) (refused refusal) {
	if word == "help" {
		refused = z.help(e)
	} else {
		refused = z.spendBreath(e, 1)
	}
	if refused == accepted {
		z.report(e.player.ID, Commanded{line})
	}
	return refused
}

func (z *Zone) help(e *entity) refusal {
	if refused := z.spendBreath(e, 1); refused != accepted {
		return refused
	}
	own := z.world.Scripts.Subjects(script.Command)
	for _, s := range shorthands {
		if !slices.Contains(own, s.word) {
			z.tellNotice(e, "/"+s.word+" "+s.usage)
		}
	}
	for words := range slices.Chunk(own, 8) {
		z.tellNotice(e, "This world has /"+strings.Join(words, ", /"))
	}
	return accepted
}
