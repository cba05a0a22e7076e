package game

import (
	"fmt"
	"math/rand/v2"
	"path"
	"runtime"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules/chat"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/suggest"
)

// ID names an entity in one shard. One whose entity has gone names nothing.
type ID = event.ID

// ErrGone is the error for an id that names nothing, or nothing of the right sort.
var ErrGone error = Refusal(proto.Reason_TARGET_GONE)

// Tx reads and changes a zone during one call of a handler, and panics if it is used after that. Positions are cells
// as Tiled counts them. A method that returns an error has changed nothing, unless it says otherwise.
type Tx struct {
	registry *Registry
	work     int
	// author is whose words the handler is passing on.
	author chat.Author
}

func (tx *Tx) open() *Registry {
	if tx.registry == nil {
		panic("a game.Tx was used after its handler returned")
	}
	return tx.registry
}

// TakeWork returns what the searches of its methods have cost since the last call, in Lua's instructions.
// A script is charged that.
func (tx *Tx) TakeWork() (work int) {
	work, tx.work = tx.work, 0
	return work
}

// Entity is a copy of an entity.
type Entity struct {
	ID   ID
	Type proto.Kind
	// Kind is that of a mob, an NPC, an object or the item of loot.
	Kind, Name               string
	X, Y                     int
	Alive, Fighting          bool
	Health, MaxHealth, Level int
	Target                   ID
	// Owner is the character whose pet it is. State is an object's, and Shown is JSON or "".
	Owner                       ID
	Look, State, Shown, Faction string
	Stunned, Rooted, Immune     bool

	// Character names a player or a bot for good. It and the rest are 0 for any other entity.
	Character  saved.CharacterID
	Experience int64
	Mana       int
	Party      int64
	Classes    []string
}

// Now returns the realm's time.
func (tx *Tx) Now() time.Time { return time.UnixMilli(int64(tx.open().z.Now)) }

// Random returns the shard's seeded generator.
func (tx *Tx) Random() *rand.Rand { return tx.open().z.Random }

// Map returns the name of the shard's map, and its number among the shards of that.
func (tx *Tx) Map() (name string, shard int) { return tx.open().z.Map.Name, tx.open().z.Shard }

// Log writes a line to the logger "script". A failure of the handler does not take it back.
func (tx *Tx) Log(text string) {
	_, file, line, _ := runtime.Caller(1)
	tx.open().z.Handlers.Log.Print(path.Base(file), line, text)
}

// Region returns the middle of a region of this map.
func (tx *Tx) Region(name string) (x, y int, found bool) {
	m, name := tx.open().z.Map, content.Key(name)
	for _, r := range m.Regions {
		if r.Name == name {
			x, y = m.Coordinates(nav.Cell{X: r.Area.X + r.Area.Width/2, Y: r.Area.Y + r.Area.Height/2})
			return x, y, true
		}
	}
	return 0, 0, false
}

// Entity returns a copy of an entity, unless it has gone.
func (tx *Tx) Entity(id ID) (Entity, bool) {
	r := tx.open()
	e := r.read(id)
	if e == nil {
		return Entity{}, false
	}
	alias := r.features.Timers.Alias
	c := Entity{
		ID: alias(e.ID), Type: e.Kind, Kind: e.ContentKind(), Name: e.Name, Alive: e.Alive(), Fighting: e.Fighting(),
		Health: e.Health, MaxHealth: e.Stats.Health, Level: e.Level, Target: alias(e.Target),
		Owner: alias(e.Owner), Look: e.CurrentLook(), State: e.ObjectState, Shown: e.Shown,
		Stunned: e.Stunned, Rooted: e.Rooted, Immune: e.Immune,
	}
	if e.Faction != nil {
		c.Faction = e.Faction.Kind
	}
	c.X, c.Y = r.z.Map.Coordinates(e.Position.Cell())
	if p := e.Player; p != nil {
		c.Character, c.Experience, c.Mana, c.Party = p.ID, p.Experience, r.features.Skills.Mana(e), int64(p.Party)
		c.Classes = slices.Clone(p.Classes)
	}
	return c, true
}

// CharacterID returns what names a player or a bot for good, or 0 for anything else.
func (tx *Tx) CharacterID(id ID) saved.CharacterID {
	if e := tx.open().read(id); e != nil && e.Player != nil {
		return e.Player.ID
	}
	return 0
}

// Characters lists the players and bots in this shard.
func (tx *Tx) Characters() (ids []ID) {
	r := tx.open()
	for _, id := range r.z.Characters {
		ids = append(ids, r.features.Timers.Alias(id))
	}
	return ids
}

const (
	// MaxNear is the greatest distance for [Tx.Near].
	MaxNear = 128
	// nearCost is the work of looking at one entity, of any sort.
	nearCost = 5
)

// Near lists the living characters and mobs within so many cells of an entity, the nearest first.
func (tx *Tx) Near(id ID, cells float64) (ids []ID) {
	r := tx.open()
	centre := r.read(id)
	if centre == nil || cells < 0 {
		return nil
	}
	suits := func(e *entity.Entity) bool {
		tx.work += nearCost
		return e != centre && isFighter(e)
	}
	for _, e := range r.z.Nearest(centre.Position, min(cells, MaxNear), suits) {
		ids = append(ids, r.features.Timers.Alias(e.ID))
	}
	return ids
}

// read returns the entity that a handler means by an id, or nil. The caller must not change it.
func (r *Registry) read(id ID) *entity.Entity {
	b := r.features.Timers.Resolve(id)
	if b == nil {
		return nil
	}
	if b.IsCharacter {
		r.dealtWith[b.ID] = true
	}
	return b.Entity
}

// find is read for a caller that may change the entity. It also returns nil for one of the wrong sort.
func (r *Registry) find(id ID, suits func(*entity.Entity) bool) *entity.Entity {
	if e := r.read(id); e != nil && suits(e) {
		return r.z.Entities.Of(e.Body)
	}
	return nil
}

func isCharacter(e *entity.Entity) bool { return e.Player != nil }
func isFighter(e *entity.Entity) bool   { return e.CanFight() && e.Alive() }
func isLivingMob(e *entity.Entity) bool { return e.Mob != nil && e.Alive() }

func errorOf(r zone.Refusal) error {
	if r == zone.Accepted {
		return nil
	}
	return Refusal(r.Reason)
}

// unknown returns the mistake of naming a kind that the world lacks.
func unknown[T any](thing, kind string, all []T, kindOf func(T) string) error {
	var kinds []string
	for _, one := range all {
		kinds = append(kinds, kindOf(one))
	}
	return fmt.Errorf("there is no %s %q%s", thing, kind, suggest.Hint(kind, kinds))
}
