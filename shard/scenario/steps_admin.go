package scenario

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/suggest"
	"github.com/tickhold/tickhold/world/tomlfile"
	"github.com/tickhold/tickhold/world/zoneio"
)

// The most that the server's own settings allow.
const maxShards, maxCapacity = 1000, 100_000

// adminArea is what an operator does to a realm, and what goes wrong with one.
func adminArea() area {
	const settings, change = "[KEY=VALUE]...", "OLD... => [NEW...]"
	return area{
		title: "The server",
		steps: []step{
			{"admin", "VERB [NAME] [ARGUMENT]...", "Acts as an operator, with one of the verbs below.", operate},
			{"restart", settings, "Stops the server cleanly, and starts it. Everyone must `login` again.", restart},
			{"crash", settings, "Kills the server, and starts it.",
				func(s *stage, args []string) { s.Restart(s.changed(args)) }},
			{"reload", settings, "Changes settings while the server runs.",
				func(s *stage, args []string) { s.Reconfigure(s.changed(args)) }},
			{"patch", "FILE " + change, "Replaces text in a file of the world, for this test only, and reloads. " +
				"`\\n` is a line break.", patch},
			{"edit", change, "Replaces text anywhere in the sketch, and reloads.", func(s *stage, args []string) {
				rewrite(s, args)
				s.reloadWorld()
			}},
			{"rewrite", change, "Changes the sketch as `edit` does, but does not reload.", rewrite},
			{"shards", "COUNT MAX CAPACITY", "Begins again, with an empty realm of this many shards for each map.",
				reopen},
			{"seats", "", "Shows how many characters each shard has, and a † for each corpse.", tellSeats},
			{"drain", "MAP NUMBER", "Closes a shard.", func(s *stage, args []string) {
				s.Send(roster.Drain{Map: s.worldMap(args[0]).Name, Number: s.number(args[1])})
			}},
			{"panic", "MAP NUMBER", "Has a shard panic in its next step.",
				func(s *stage, args []string) { s.Panic(s.worldMap(args[0]).Name, s.number(args[1])) }},
			{"database", "down|full|up", "Stops the database, also with a full queue of saves, or starts it again.",
				func(s *stage, args []string) {
					s.Stalled = args[0] != "up"
					s.Send(roster.Saving{Stalled: s.Stalled, Full: args[0] == "full"})
				}},
			{"incidents", "", "From here on, shows the deaths and revivals that the server records.",
				func(s *stage, _ []string) { s.tellsIncidents = true }},
		},
		operations: []operation{
			{"find", "", "Shows which map the character is on.", plainly(zoneio.Inspect)},
			{"kill", "", "Kills the character.", plainly(zoneio.Kill)},
			{"revive", "", "Revives the character.", plainly(zoneio.Revive)},
			{"teleport", "MAP X,Y", "Moves the character.", func(s *stage, args []string) zoneio.Operation {
				return zoneio.Operation{Verb: zoneio.Move, Map: args[0], Cell: s.cell(args[1])}
			}},
			{"summon", "OTHER", "Moves the character to another.", func(_ *stage, args []string) zoneio.Operation {
				return zoneio.Operation{Verb: zoneio.Summon, Text: args[0]}
			}},
			{"give", "COUNT ITEM", "Gives the character items, or gold.", counted(zoneio.Give)},
			{"spawn", "COUNT MOB", "Makes mobs where the character stands.", counted(zoneio.Spawn)},
		},
		settings: serverSettings(),
	}
}

func serverSettings() []setting {
	return []setting{
		{"count", "NUMBER", "`shards.count` and `shards.max`, for every map",
			func(s *stage, c *Settings, value string) {
				n := s.numberIn(value, 1, maxShards)
				c.Size.Count, c.Size.Max, c.SizeOf = n, n, nil
			}},
		{"capacity", "NUMBER", "`shards.capacity`, for every map", func(s *stage, c *Settings, value string) {
			c.Size.Capacity, c.SizeOf = s.numberIn(value, 1, maxCapacity), nil
		}},
		{"change_cooldown", "TIME", "`shards.change_cooldown`",
			func(s *stage, c *Settings, value string) { c.ShardCooldown = s.duration(value) }},
		{"dungeons", "NUMBER", "`dungeons.max`",
			func(s *stage, c *Settings, value string) { c.Dungeons.Max = s.numberIn(value, 1, maxCapacity) }},
		{"dungeon_linger", "TIME", "`dungeons.linger`",
			func(s *stage, c *Settings, value string) { c.Dungeons.Linger = s.duration(value) }},
		{"prevent_corpses", "true|false", "`death.prevent_corpses`",
			func(s *stage, c *Settings, value string) { c.Death.PreventCorpses = s.boolean(value) }},
		{"safe_tracking", "true|false", "`death.safe_tracking`",
			func(s *stage, c *Settings, value string) { c.Death.SafeTracking = s.boolean(value) }},
		{"corpse_expiry", "TIME", "`death.corpse_expiry`",
			func(s *stage, c *Settings, value string) { c.Death.CorpseExpiry = s.duration(value) }},
		{"resurrection_batch", "NUMBER", "`death.resurrection_batch`",
			func(s *stage, c *Settings, value string) { c.Death.Batch = s.numberIn(value, 1, maxCapacity) }},
	}
}

// changed returns the realm's settings with some KEY=VALUE applied.
func (s *stage) changed(args []string) Settings {
	config := s.Config()
	for _, arg := range args {
		key, value, _ := strings.Cut(arg, "=")
		v, ok := s.settings.byName[key]
		if !ok {
			s.fail("%q is not a setting%s", key, suggest.Hint(key, s.settings.names))
		}
		v.run(s, &config, value)
	}
	return config
}

func restart(s *stage, args []string) {
	s.Send(roster.Stop{})
	s.wait(5 * tick)
	s.Restart(s.changed(args))
}

func reopen(s *stage, args []string) {
	config := s.options.settings()
	config.Size.Count = s.numberIn(args[0], 1, maxShards)
	config.Size.Max = s.numberIn(args[1], config.Size.Count, maxShards)
	config.Size.Capacity, config.SizeOf = s.numberIn(args[2], 1, maxCapacity), nil
	s.open(config)
}

// replace returns some text with OLD => NEW applied throughout.
func (s *stage) replace(where, in string, args []string) string {
	arrow := slices.Index(args, "=>")
	if arrow < 1 {
		s.fail(`write a change as "OLD => NEW", with a space on each side of the arrow`)
	}
	before := text(args[:arrow])
	if !strings.Contains(in, before) {
		s.fail("%s has no %q", where, before)
	}
	return strings.ReplaceAll(in, before, text(args[arrow+1:]))
}

func rewrite(s *stage, args []string) { s.sketch = s.replace("the sketch", s.sketch, args) }

func patch(s *stage, args []string) {
	files, _ := s.worldFiles()
	data, err := fs.ReadFile(files, args[0])
	if err != nil || !fs.ValidPath(args[0]) {
		s.fail("the world's folder has no file %q", args[0])
	}
	was := strings.ReplaceAll(string(tomlfile.UTF8(data)), "\r\n", "\n")
	s.patched[args[0]] = &fstest.MapFile{Data: []byte(s.replace(args[0], was, args[1:]))}
	s.reloadWorld()
}

func (s *stage) reloadWorld() {
	previous := s.World.Identity("")
	s.World = s.loadWorld()
	s.World.Succeed(previous)
	s.Reconfigure(s.Config())
}

// The operator's verbs that go to the roster, and not to a zone.
const announceUsage, kickUsage = "TEXT...", "NAME"

func operate(s *stage, args []string) {
	name, args := args[0], args[1:]
	v, ok := s.operations.byName[name]
	switch {
	case name == "announce":
		s.checkUsage("admin announce", announceUsage, args)
		s.Send(roster.Announce{Text: text(args)})
	case name == "kick":
		s.checkUsage("admin kick", kickUsage, args)
		s.Send(roster.Kick{Name: args[0], Reply: s.newReply()})
	case ok:
		s.checkUsage("admin "+name, "NAME "+v.usage, args)
		s.Send(roster.Request{Name: args[0], Operation: v.run(s, args[1:]), Reply: s.newReply()})
	default:
		valid := append([]string{"announce", "kick"}, s.operations.names...)
		s.fail("%q is nothing that an operator can do%s", name, suggest.Hint(name, valid))
	}
}

// newReply returns a channel for the answer to an operator, which is narrated when it comes.
func (s *stage) newReply() chan zoneio.Operated {
	reply := make(chan zoneio.Operated, 1)
	s.replies = append(s.replies, reply)
	return reply
}

func plainly(verb zoneio.Verb) func(*stage, []string) zoneio.Operation {
	return func(*stage, []string) zoneio.Operation { return zoneio.Operation{Verb: verb} }
}

func counted(verb zoneio.Verb) func(*stage, []string) zoneio.Operation {
	return func(s *stage, args []string) zoneio.Operation {
		return zoneio.Operation{Verb: verb, Count: int64(s.number(args[0])), Text: args[1]}
	}
}

func tellSeats(s *stage, _ []string) {
	var seats []string
	for _, shard := range s.Roster.Status().Shards {
		corpses := strings.Repeat("†", shard.Corpses)
		seats = append(seats, fmt.Sprintf("%s/%d=%d%s", shard.Map, shard.Number, shard.Seats, corpses))
	}
	s.tell("seats: %s", strings.Join(seats, " "))
}
