// Package world is the step of a zone, and the wiring of its features. A [Zone] holds the entities of one shard, and
// [Zone.Step] is the only way to change them: it takes the time and a list of inputs, and returns what to save, to
// send and to report.
//
// A zone has no goroutines, locks, I/O or wall clock, and its generator is seeded, so the same inputs always give
// the same outputs. The rules are in the packages under internal/rules, and a game adds its own with package game.
package world

import (
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/space"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Config is what a zone is made from.
type Config struct {
	World *content.World
	Map   *content.Map
	// ID is the shard's, and names its ground in the ledger.
	ID int64
	// Shard is the number of the zone's shard among those of its map, from 1.
	Shard    int
	ViewRate clock.Rate
	// ViewPhase shifts its beats, so that not all shards build their views or save in one tick.
	ViewPhase Time
	// SearchBudget is how many cells the searches of one step may visit.
	SearchBudget int
	Seed         uint64
	Settings     zoneio.Settings
	Extensions   Extensions
	// Workers, if set, shares the writing of heavy views among goroutines. The output is the same without it.
	Workers view.Workers
	// PhaseEnded, if set, lets the caller time the parts of a step.
	PhaseEnded func(Phase)
}

// Extensions is a game's own Go code. It belongs to one zone alone.
type Extensions struct {
	// Hooks are called in order.
	Hooks []Hooks
	// Features are each called once, to add their handlers.
	Features []func(*game.Registry)
}

// Zone is the state of one shard. Only that shard's goroutine may use it.
type Zone struct {
	z *rules.Zone
	features
	phaseEnded func(Phase)
}

// NewZone returns an empty zone. Its mobs appear with its first character.
func NewZone(config Config) *Zone {
	state := zone.New(config.World, config.Map, config.Seed)
	state.ShardID, state.Shard, state.Settings = config.ID, config.Shard, config.Settings
	state.Phase = config.ViewPhase
	z := &rules.Zone{State: state}
	z.Views = view.New(state, config.ViewRate, config.ViewPhase, config.Workers)
	z.Handlers = dispatch.New(state)
	z.Commands = command.NewRouter(state, z.Views, z.Handlers)
	z.Movement = space.New(state, z.Views, z.Commands, config.SearchBudget)
	return &Zone{z, addFeatures(z, config), config.PhaseEnded}
}

// Step brings the zone to the time now, which must not be before that of the last step, and applies inputs in order.
// Each command is answered once. The game's handlers are told what has happened after each move of all, each input
// and each timer.
func (w *Zone) Step(now Time, inputs []zoneio.Input) *zoneio.Output {
	z, elapsed := w.z, now-w.z.Now
	z.BeginStep()
	z.Handlers.Budget = dispatch.Budget{}

	z.Movement.Advance(now)
	z.Handlers.Deliver()
	w.ended(Moving)

	for i := range inputs {
		w.apply(&inputs[i])
		z.Handlers.Deliver()
	}
	z.Commands.Serve()
	w.ended(Inputs)

	for !w.drain.Finished() && z.Timers.FireNext(now) {
		z.Handlers.Deliver()
	}
	w.death.ReviveBots()
	w.corpses.Expire()
	z.Handlers.Deliver()
	w.ended(Timing)

	z.Movement.Paths.Search()
	w.ended(Searching)

	w.combat.DropUnseenTargets(elapsed)
	z.Saves.EndStep()
	z.Views.Build(elapsed)
	z.Entities.EndStep()
	if len(z.Characters) == 0 {
		z.Movement.StopAll()
	}
	w.ended(Viewing)
	return &z.Out
}

func (w *Zone) apply(in *zoneio.Input) {
	if in.Order != nil {
		w.z.ApplyOrder(in.Character, in.Order)
	} else if e := w.z.Character(in.Character); e != nil {
		w.z.Commands.Submit(e, &in.Command)
	}
}

// Due returns when the zone next needs a step if no input comes. A time that has passed means at every tick.
func (w *Zone) Due() Time {
	if len(w.z.Characters) > 0 {
		return w.z.Now
	}
	return min(w.loot.ClearAt(), w.corpses.Due())
}

// Keeps reports whether a zone of the map was, in the world from, can go on as one of the map is, in the world to.
// If not, its characters need a new shard, and the arrival that comes with it.
func Keeps(from, to *content.World, was, is *content.Map) bool {
	a, b := &from.Player, &to.Player
	return was.SameLayout(is) && was.Private == is.Private && was.PvP == is.PvP &&
		a.Sight == b.Sight && a.Reach == b.Reach && a.Cooldown == b.Cooldown
}

// Phase is a part of a step.
type Phase uint8

// The phases, in order.
const (
	Moving Phase = iota
	Inputs
	Timing
	Searching
	Viewing
	// Phases is their number.
	Phases
)

// String returns the phase as metrics name it.
func (p Phase) String() string { return [...]string{"move", "input", "timers", "search", "views"}[p] }

func (w *Zone) ended(p Phase) {
	if w.phaseEnded != nil {
		w.phaseEnded(p)
	}
}
