package world

import (
	"math/rand/v2"
	"slices"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/wire"
)

// Config is what a zone is made from.
type Config struct {
	World *content.World
	Map   *content.Map
	// ID is the shard's, and names its ground in the ledger.
	ID int64
	// Shard is the number of the zone's shard among those of its map, from 1.
	Shard    int
	ViewRate Rate
	// ViewPhase shifts its beats, so that not all shards build their views in one tick.
	ViewPhase Time
	// SearchBudget is how many cells the searches of one step may visit.
	SearchBudget int
	Seed         uint64
	Settings
	Extensions Extensions
	// PhaseEnded, if set, lets the caller time the parts of a step.
	PhaseEnded func(Phase)
}

// Extensions is a game's own Go code. It belongs to one zone alone.
type Extensions struct {
	// Hooks are called in order.
	Hooks []Hooks
}

// Zone is the state of one shard. Only that shard's goroutine may use it.
type Zone struct {
	config Config
	world  *content.World
	area   *content.Map
	sight  int32
	random *rand.Rand
	now    Time
	step   step

	entities   entities
	characters map[CharacterID]EntityID
	viewers    []EntityID // the characters, in an order that does not depend on a map
	interest   interest
	timers     timers
	searches   searches
	corpses    corpses
	revivals   revivals
	hooks      []Hooks
	scripts    scripts
	commands   commandQueues
	floor      ground
	// handedOver is set once it has given up its last leftovers.
	handedOver bool
	populated  bool
	movers     []EntityID
	round      round
	mark       uint64 // the latest value of entity.mark

	// These last for one step.
	unsaved, urgent, leaving []*entity
	command                  Command
	drafts                   drafts
	writer                   wire.Writer
	out                      Output
}

// NewZone returns an empty zone. Its mobs appear with its first character.
func NewZone(config Config) *Zone {
	sight := units(config.World.Player.Sight)
	z := &Zone{
		config:     config,
		world:      config.World,
		area:       config.Map,
		sight:      sight,
		interest:   newInterest(config.Map.Grid.Bounds(), sight),
		random:     rand.New(rand.NewPCG(config.Seed, uint64(config.Map.Index))),
		characters: map[CharacterID]EntityID{},
	}
	z.scripts.timers = newScriptTimers(&z.timers, config)
	z.hooks = append(slices.Clip(config.Extensions.Hooks), scriptHooks{z}, corpsePrevention{})
	z.config.World, z.config.Map = nil, nil // a reload lets go of them
	return z
}

// Step brings the zone to the time now, which must not be before that of the
// last step, and applies inputs in order. Each command is answered once.
func (z *Zone) Step(now Time, inputs []Input) *Output {
	z.out = Output{Saves: z.out.Saves[:0], Ledger: z.out.Ledger[:0], Incidents: z.out.Incidents[:0], Frames: z.out.Frames[:0], Reports: emptied(z.out.Reports)}
	z.writer.Reset()
	z.step++
	z.interest.step = z.step
	elapsed := now - z.now

	z.scripts.beginStep()
	z.move(now)
	z.tellScripts()
	z.ended(Moving)
	for i := range inputs {
		z.apply(&inputs[i])
		z.tellScripts()
	}
	z.commands.serve(z)
	z.ended(Obeying)
	if !z.handedOver || len(z.characters) > 0 { // or its mobs could leave something more behind
		z.fireTimers()
	}
	z.reviveBots()
	z.expireCorpses()
	z.tellScripts()
	z.ended(Timing)
	z.search()
	z.ended(Searching)
	z.dropUnseenTargets(elapsed)
	z.copySaves()
	z.buildViews(elapsed)
	z.removeLeavers()
	if len(z.characters) == 0 {
		z.freeze()
	}
	z.ended(Viewing)
	return &z.out
}

// Due returns when the zone next needs a step if no input comes. A time that
// has passed means at every tick.
func (z *Zone) Due() Time {
	if len(z.characters) > 0 {
		return z.now
	}
	if z.floor.heaps > 0 {
		return min(z.floor.clearAt, z.corpses.due.next())
	}
	return z.corpses.due.next()
}

// Census counts what a zone holds.
type Census struct {
	// Entities is the characters, the mobs, the NPCs and the loot.
	Entities, Characters, Corpses, Timers int
	// Reviving is the bots that wait for their turn.
	Reviving int
	// Waiting is the clients whose commands wait for the scripts' budget.
	Waiting int
}

// Census returns the zone's counts.
func (z *Zone) Census() Census {
	return Census{
		Entities: max(z.entities.slots-1, 0) - len(z.entities.free), Characters: len(z.characters),
		Corpses: len(z.corpses.byOwner), Timers: len(z.timers.agenda), Reviving: len(z.revivals.line),
		Waiting: len(z.commands.waiting),
	}
}

func (z *Zone) apply(in *Input) {
	if in.Order != nil {
		z.carryOut(in.Character, in.Order)
	} else if e := z.character(in.Character); e != nil {
		z.command = commandOf(&in.Command)
		z.commands.submit(z, e, &z.command)
	}
}

func (z *Zone) character(id CharacterID) *entity { return z.entities.get(z.characters[id]) }

// emptied returns list with no items, and no hold on what they pointed to.
func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}
