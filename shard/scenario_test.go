package shard_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/internal/rig"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

var update = flag.Bool("update", false, "rewrite what the scenarios in testdata expect")

// A scenario is a sketch of a world, "-- script --", and blocks with blank lines
// between. A block is some steps, "----", and what the clients then see.
func TestScenarios(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("no scenarios")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txt"), func(t *testing.T) {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			got := play(t, string(data))
			if *update {
				if err := os.WriteFile(file, []byte(got), 0o600); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(string(data), got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func play(t *testing.T, text string) string {
	const divider = "-- script --\n"
	sketch, script, _ := strings.Cut(text, divider)
	s := &stage{t: t, sketch: sketch, actors: map[string]*actor{}}
	s.open(roster.Size{Count: 1, Max: 1, Capacity: 100})
	var blocks []string
	for block := range strings.SplitSeq(strings.TrimSpace(script), "\n\n") {
		steps, _, _ := strings.Cut(block+"\n", "----\n")
		s.told, s.began = nil, s.Now
		for line := range strings.Lines(steps) {
			if words := strings.Fields(line); words[0] != "#" {
				s.step(words[0], words[1:])
			}
		}
		blocks = append(blocks, steps+"----\n"+strings.Join(s.told, ""))
	}
	return sketch + divider + strings.Join(blocks, "\n")
}

type stage struct {
	*rig.Realm
	t      *testing.T
	sketch string
	actors map[string]*actor
	cast   []*actor
	told   []string
	began  world.Time

	tellsIncidents, tellsLedger bool
	replies                     []chan zoneio.Operated
}

type actor struct {
	*rig.Client
	name     string
	id       world.CharacterID
	names    map[uint64]string
	rolls    map[string]map[string]*proto.Member // by circle and key
	trade    *proto.Trade
	dialogue *proto.Dialogue
	quiet    bool // its comings and goings are left out
}

func (s *stage) open(size roster.Size) { s.Realm = rig.New(s.t, worldtest.Sketch(s.t, s.sketch), size) }

func (s *stage) step(verb string, args []string) {
	switch verb {
	case "shards": // COUNT MAX CAPACITY
		s.open(roster.Size{Count: s.number(args[0]), Max: s.number(args[1]), Capacity: s.number(args[2])})
	case "join", "watch", "bot": // NAME MAP X,Y [HEALTH]; only a watcher tells what enters and leaves its view
		s.join(verb, args)
	case "crash", "restart": // [KEY=VALUE]...
		s.restart(verb == "crash", args)
	case "reload": // [KEY=VALUE]...
		s.Reconfigure(s.changed(args))
	case "edit", "rewrite": // OLD => NEW, anywhere in the sketch; an edit also reloads
		before, after, _ := strings.Cut(strings.ReplaceAll(strings.Join(args, " "), `\n`, "\n")+" ", " => ")
		if !strings.Contains(s.sketch, before) {
			s.t.Fatalf("the sketch has no %q", before)
		}
		s.sketch = strings.ReplaceAll(s.sketch, before, strings.TrimSuffix(after, " "))
		if verb == "rewrite" {
			return
		}
		previous := s.World.Identity("")
		s.World = worldtest.Sketch(s.t, s.sketch)
		s.World.Succeed(previous)
		s.Reconfigure(s.Config())
	case "admin": // VERB NAME [MAP X,Y | OTHER | COUNT KIND], or announce TEXT
		s.operate(args[0], args[1:])
	case "incidents":
		s.tellsIncidents = true
	case "tick":
		s.wait(10 * time.Millisecond)
	case "wait":
		s.wait(s.duration(args[0]))
	case "drain":
		s.Send(roster.Drain{Map: args[0], Number: s.number(args[1])})
	case "panic":
		s.Panic(args[0], s.number(args[1]))
	case "database": // down, full or up
		s.Stalled = args[0] != "up"
		s.Send(roster.Saving{Stalled: s.Stalled, Full: args[0] == "full"})
	case "ledger":
		s.tellsLedger, s.Ledger = true, nil
	case "party": // NAME NAME..., in a tenth of a second
		s.formParty(args)
	case "seats":
		s.tellSeats()
	default:
		if s.actors[verb] == nil {
			s.t.Fatalf("%q is neither a step nor someone who has joined", verb)
		}
		s.act(s.actors[verb], args[0], args[1:])
	}
}

func (s *stage) formParty(names []string) {
	for _, name := range names[1:] {
		s.act(s.actors[names[0]], "say", []string{"/invite", name})
	}
	s.wait(10 * time.Millisecond)
	s.told = slices.DeleteFunc(s.told, func(line string) bool { return strings.Contains(line, "is invited") })
	for _, name := range names[1:] {
		s.act(s.actors[name], "say", []string{"/party accept"})
	}
	s.wait(90 * time.Millisecond)
}

func (s *stage) restart(crash bool, settings []string) {
	if !crash {
		s.Send(roster.Stop{})
		s.wait(50 * time.Millisecond)
	}
	s.Restart(s.changed(settings))
}

func (s *stage) operate(verb string, args []string) {
	reply := make(chan zoneio.Operated, 1)
	s.replies = append(s.replies, reply)
	op := zoneio.Operation{Verb: map[string]zoneio.Verb{"kill": zoneio.Kill, "revive": zoneio.Revive}[verb]}
	switch verb {
	case "announce":
		s.Send(roster.Announce{Text: args[0]})
	case "kick":
		s.Send(roster.Kick{Name: args[0], Reply: reply})
	case "summon":
		summon := zoneio.Operation{Verb: zoneio.Summon, Text: args[1]}
		s.Send(roster.Request{Name: args[0], Operation: summon, Reply: reply})
	case "give", "spawn":
		verbs := map[string]zoneio.Verb{"give": zoneio.Give, "spawn": zoneio.Spawn}
		op = zoneio.Operation{Verb: verbs[verb], Text: args[2], Count: int64(s.number(args[1]))}
		s.Send(roster.Request{Name: args[0], Operation: op, Reply: reply})
	case "teleport":
		op = zoneio.Operation{Verb: zoneio.Move, Map: args[1], Cell: s.cell(args[2])}
		fallthrough
	default:
		s.Send(roster.Request{Name: args[0], Operation: op, Reply: reply})
	}
}

func (s *stage) changed(settings []string) rig.Config {
	config := s.Config()
	for _, setting := range settings {
		switch key, value, _ := strings.Cut(setting, "="); key {
		case "count":
			config.Size.Count, config.Size.Max = s.number(value), s.number(value)
		case "capacity":
			config.Size.Capacity = s.number(value)
		case "dungeons":
			config.Dungeons.Max = s.number(value)
		case "dungeon_linger":
			config.Dungeons.Linger = s.duration(value)
		case "party_size":
			config.Social.PartySize = s.number(value)
		case "party_expiry":
			config.Social.PartyExpiry = s.duration(value)
		case "broadcast_rate":
			config.Social.BroadcastRate = s.number(value)
		case "change_cooldown":
			config.ShardCooldown = s.duration(value)
		case "prevent_corpses":
			config.Death.PreventCorpses = value == "true"
		case "safe_tracking":
			config.Death.SafeTracking = value == "true"
		case "corpse_expiry":
			config.Death.CorpseExpiry = s.duration(value)
		case "resurrection_batch":
			config.Death.Batch = s.number(value)
		default:
			s.t.Fatalf("%q is no setting", key)
		}
	}
	return config
}

func (s *stage) duration(text string) time.Duration {
	d, err := time.ParseDuration(text)
	if err != nil {
		s.t.Fatal(err)
	}
	return d
}

func (s *stage) join(verb string, args []string) {
	c := saved.NewCharacter(s.World, args[0], nav.Place{Map: s.World.Map(args[1]).Index, Cell: s.cell(args[2])})
	if len(args) > 3 {
		c.Health = s.number(args[3])
	}
	c.Bot = verb == "bot"
	a := &actor{name: c.Name, id: s.Create(c), quiet: verb != "watch", rolls: map[string]map[string]*proto.Member{}}
	a.Client = s.Login(a.id)
	s.actors[a.name], s.cast = a, append(s.cast, a)
}

func (s *stage) act(a *actor, verb string, args []string) {
	switch verb {
	case "logout":
		a.Logout()
	case "login":
		a.Client = s.Login(a.id)
		clear(a.rolls)
	case "delete":
		s.Delete(a.id)
	case "vanish":
		a.Drop()
	case "resume":
		a.Client = a.Resume()
		clear(a.rolls)
	case "bag":
		s.tellBag(a)
	case "journal":
		s.tellJournal(a)
	case "party", "guild", "friends", "ignored":
		s.tellRoll(a, verb)
	case "vigour":
		s.tellVigour(a)
	case "quickbar":
		s.tellQuickbar(a)
	case "look":
		s.tellView(a)
	case "saved":
		s.tellSaved(a)
	default:
		a.Do(worldtest.Command("%s", s.action(a, verb, args)))
	}
}

// action returns the command that a step stands for, in protobuf's text format.
func (s *stage) action(a *actor, verb string, args []string) string {
	name := map[string]string{
		"way": "ask_way", "shard": "change_shard", "visit": "teleport_to", "take": "pick_up", "send": "message",
	}[verb]
	if name == "" {
		name = verb
	}
	switch verb {
	case "cast": // SKILL [NAME]
		return fmt.Sprintf("cast {skill: %q target: %d}", args[0], a.find(strings.Join(args[1:], " ")))
	case "assign": // SLOT [skill KIND | item KIND]
		if len(args) == 1 {
			return fmt.Sprintf("assign {slot: %s}", args[0])
		}
		return fmt.Sprintf("assign {slot: %s %s: %q}", args[0], args[1], args[2])
	case "choose": // from 1
		return fmt.Sprintf("choose {dialogue: %d choice: %d}", a.dialogue.GetNumber(), uint32(s.number(args[0])-1))
	case "send": // NAME [JSON]
		return fmt.Sprintf("message {name: %q json: %q}", args[0], strings.Join(args[1:], " "))
	case "drop", "conjure", "buy", "sell": // COUNT ITEM
		return fmt.Sprintf("%s {count: %s item: %q}", name, args[0], args[1])
	case "offer": // [COUNT ITEM]...
		goods := ""
		for pair := range slices.Chunk(args, 2) {
			goods += fmt.Sprintf("goods {count: %s item: %q}", pair[0], pair[1])
		}
		return "offer {" + goods + "}"
	case "confirm":
		return fmt.Sprint("confirm: ", a.trade.GetVersion())
	case "steer", "walk", "face":
		return fmt.Sprintf("%s {x: %d y: %d}", name, s.cell(args[0]).X, s.cell(args[0]).Y)
	case "target", "attack", "take", "trade", "talk":
		return fmt.Sprint(name, ": ", a.find(args[0]))
	case "revive":
		return "revive: " + strings.ToUpper(args[0])
	case "say", "visit", "smite", "use", "equip", "unequip", "abandon":
		return fmt.Sprintf("%s: %q", name, strings.ReplaceAll(strings.Join(args, " "), `\n`, "\n"))
	case "way", "teleport":
		return fmt.Sprintf("%s {map: %q x: %d y: %d}", name, args[0], s.cell(args[1]).X, s.cell(args[1]).Y)
	case "shard":
		return "change_shard: " + args[0]
	}
	return name + " {}"
}

// find returns the entity of a name that is in sight, or else the last that was.
func (a *actor) find(name string) zoneio.EntityID {
	var ids []uint64
	for id, known := range a.names {
		if known == name {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	for _, id := range ids {
		if a.Entities[id] != nil {
			return zoneio.EntityID(id)
		}
	}
	if len(ids) == 0 {
		return 0
	}
	return zoneio.EntityID(ids[len(ids)-1])
}

func (s *stage) wait(d time.Duration) {
	for until := s.Now.Add(d); s.Now < until; {
		s.Tick()
		s.listen()
	}
}

func (s *stage) number(text string) int {
	n, err := strconv.Atoi(text)
	if err != nil {
		s.t.Fatal(err)
	}
	return n
}

func (s *stage) cell(text string) nav.Cell {
	x, y, _ := strings.Cut(text, ",")
	return nav.Cell{X: int32(s.number(x)), Y: int32(s.number(y))}
}
