// Package game is how a game's own code takes part in a zone. Go code declares handlers in a [Registry], and Lua
// scripts with game.on. Either reads and changes the zone through a [Tx], and through nothing else.
//
// # All or nothing
//
// A handler that returns an error leaves no trace. All that it did is undone, with all that followed from it: bags,
// fields, experience, quests, health, deaths, loot, timers, spawns, trips, lines, events and the ledger. The handlers
// of one request of a client succeed or fail together. The game's own variables are not restored, so change those
// last, or keep state in fields.
//
// A [Refusal] is deliberate. The client gets its reason, and still gets what [Tx.Tell] and [Tx.Send] have sent to
// explain it. Any other error is a mistake: it is logged, and a client that asked gets SCRIPT_ERROR.
//
// # Rules for Go code
//
// Handlers run on their shard's goroutine, so they need no locks, and must not wait. For a recording to replay they
// must not read the clock, a file or a random number other than [Tx.Random]. A panic restarts the shard.
package game

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/activity"
	"github.com/tickhold/tickhold/world/internal/rules/chat"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/internal/rules/containers"
	"github.com/tickhold/tickhold/world/internal/rules/effects"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/rules/loot"
	"github.com/tickhold/tickhold/world/internal/rules/mobs"
	"github.com/tickhold/tickhold/world/internal/rules/npcs"
	"github.com/tickhold/tickhold/world/internal/rules/objects"
	"github.com/tickhold/tickhold/world/internal/rules/pets"
	"github.com/tickhold/tickhold/world/internal/rules/quests"
	"github.com/tickhold/tickhold/world/internal/rules/realm"
	"github.com/tickhold/tickhold/world/internal/rules/recipes"
	"github.com/tickhold/tickhold/world/internal/rules/skills"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/internal/rules/threat"
	"github.com/tickhold/tickhold/world/internal/rules/timers"
	"github.com/tickhold/tickhold/world/internal/rules/traits"
	"github.com/tickhold/tickhold/world/internal/rules/travel"
)

// Refusal is an error that is no mistake. It converts to a [proto.Reason].
type Refusal = dispatch.Refusal

var (
	// Refuse refuses a request, or cancels a resurrection. A [Refusal] that a method of [Tx] has returned does too.
	Refuse error = Refusal(proto.Reason_CANCELLED)
	// Answered is a success, after which no later handler gets the request or the question.
	Answered = dispatch.Answered
)

// callCost, in Lua's instructions, is charged for a handler in Go. So Go cannot raise events without end either.
const callCost = 100

// Registry has the Go handlers of one zone. They come before those of Lua.
type Registry struct {
	z        *rules.Zone
	features Features
	handlers dispatch.Table
	// outermost is the event of the handler that is within no other, and dealtWith the characters that it has named.
	outermost event.Event
	dealtWith map[ID]bool
}

// Features is the rules behind a [Tx]. It is for package world, and a game has no use for it.
type Features struct {
	Stats  *stats.Rules
	Combat *combat.Rules
	Travel *travel.Rules
	Items  *items.Rules
	Chat   *chat.Rules
	Quests *quests.Rules
	Skills *skills.Rules
	Mobs   *mobs.Rules
	Timers *timers.Rules
	Realm  *realm.Rules

	Activity   *activity.Rules
	Effects    *effects.Rules
	Threat     *threat.Rules
	Traits     *traits.Rules
	Pets       *pets.Rules
	Loot       *loot.Rules
	Objects    *objects.Rules
	NPCs       *npcs.Rules
	Recipes    *recipes.Rules
	Containers *containers.Rules
}

// NewRegistry is for package world. It also returns the function by which the Lua binding gets a Tx for a handler.
func NewRegistry(z *rules.Zone, features Features) (*Registry, func(event.Event, func(*Tx))) {
	r := &Registry{z: z, features: features, handlers: dispatch.Table{}, dealtWith: map[ID]bool{}}
	z.Handlers.Sources = append(z.Handlers.Sources, r.handlers)
	return r, r.withTx
}

// On adds a handler of the events of type E that have a subject, or with "" of all. Call it before the zone starts.
// The handler may change the event's answer, which counts unless it fails.
//
//	game.On(r, "rat", func(tx *game.Tx, e *event.Kill) error { return tx.Give(e.Attacker, "gold", 1) })
func On[E event.Event](r *Registry, subject string, handle func(tx *Tx, e *E) error) {
	_, file, line, _ := runtime.Caller(1)
	var zero E
	topic := zero.Topic()
	if subject != "" && topic.Traits&event.HasSubject == 0 {
		panic(fmt.Sprintf(`%s:%d: %T has no subject, so pass "" and not %q`, path.Base(file), line, zero, subject))
	}
	run := func(shared event.Event) (cost int, err error) {
		original := any(shared).(*E)
		own := *original
		r.withTx(shared, func(tx *Tx) { err = handle(tx, &own) })
		if dispatch.Failed(err) {
			return callCost, err
		}
		if answer, ok := any(&own).(interface{ CheckAnswer() error }); ok {
			if mistake := answer.CheckAnswer(); mistake != nil {
				return callCost, mistake
			}
		}
		if topic.Traits&event.HasAnswer != 0 {
			*original = own
		}
		return callCost, err
	}
	handler := dispatch.Handler{Subject: content.Key(subject), File: path.Base(file), Line: line, Run: run}
	r.handlers.Add(topic.Name, handler)
}

func (r *Registry) withTx(e event.Event, use func(*Tx)) {
	tx := &Tx{registry: r}
	if r.z.Handlers.Depth() == 1 {
		r.outermost, tx.author = e, r.features.Chat.Requester()
		clear(r.dealtWith)
	}
	use(tx)
	tx.registry = nil
}

// isAbout reports whether the outermost handler was told of a character, or has named it.
func (r *Registry) isAbout(id ID) bool {
	fields := reflect.ValueOf(r.outermost).Elem()
	return r.dealtWith[id] || slices.ContainsFunc([]string{"ID", "Attacker", "Target"}, func(name string) bool {
		field := fields.FieldByName(name)
		return field.IsValid() && ID(field.Uint()) == id
	})
}
