package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/prototext"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/internal/rig"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/suggest"
	"github.com/tickhold/tickhold/world/zoneio"
)

// actor is a character of a scenario, and its client.
type actor struct {
	*rig.Client
	name string
	id   world.CharacterID
	// names has every entity that it has seen since it arrived.
	names map[uint64]string
	quiet bool // what enters and leaves its view is left out
	state map[reflect.Type]any
	chase *chase // or nil
}

// stateOf returns what an area keeps for an actor's client. It is the zero value again for each new client.
func stateOf[T any](a *actor) *T {
	key := reflect.TypeFor[T]()
	if a.state[key] == nil {
		a.state[key] = new(T)
	}
	return a.state[key].(*T)
}

func (a *actor) connect(c *rig.Client) { a.Client, a.state = c, map[reflect.Type]any{} }

// me returns the actor's own entity, or nil before it has arrived.
func (a *actor) me() *proto.Entity { return a.Entities[a.Arrival.GetSelf()] }

// mustHaveArrived is for a step that reads what an actor has been told.
func (s *stage) mustHaveArrived(a *actor) {
	if a.me() == nil || a.Self == nil {
		s.fail(`%s has not arrived yet; put a "tick" before this step`, a.name)
	}
}

// prototextPlace is the start of prototext's errors, whose spaces vary on purpose.
var prototextPlace = regexp.MustCompile(`^proto:.*?\(line \d+:\d+\):.`)

// do sends a command that is written in protobuf's text format. An actor may use the test commands.
func (s *stage) do(a *actor, format string, args ...any) {
	if a.Arrival == nil {
		s.mustHaveArrived(a)
	}
	a.Do(s.command(format, args...))
}

// command returns what [stage.do] would send.
func (s *stage) command(format string, args ...any) zoneio.Command {
	m, written := new(proto.Command), fmt.Sprintf(format, args...)
	if err := prototext.Unmarshal([]byte(written), m); err != nil {
		s.fail("`%s` is not a command: %s", written, prototextPlace.ReplaceAllString(err.Error(), ""))
	}
	c := zoneio.CommandOf(m)
	c.Sender.Tester = true
	return c
}

// find returns the entity that some words name, by its name in any case or by its kind. Of several it prefers one in
// sight, one that lives, the actor's target and then the nearest. It returns 0 for no words, and for something that
// exists but that the actor has not seen.
func (s *stage) find(a *actor, words ...string) uint64 {
	name := strings.Join(words, " ")
	if name == "" {
		return 0
	}
	ids := a.entitiesCalled(name)
	if len(ids) == 0 {
		ids = a.entitiesCalled(s.resolveName(name))
	}
	if len(ids) == 0 {
		return 0
	}
	inSight := slices.DeleteFunc(slices.Clone(ids), func(id uint64) bool { return a.Entities[id] == nil })
	if len(inSight) == 0 {
		return ids[len(ids)-1]
	}
	rank := func(id uint64) float64 {
		switch {
		case a.Entities[id].Status.State == proto.State_SLAIN:
			return math.Inf(1)
		case id == a.me().Status.Target:
			return -1
		}
		return s.distance(a, id)
	}
	return slices.MinFunc(inSight, func(x, y uint64) int { return cmp.Compare(rank(x), rank(y)) })
}

// entitiesCalled is in order of id.
func (a *actor) entitiesCalled(name string) (ids []uint64) {
	for id, known := range a.names {
		if known == name {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// resolveName returns what clients call something, and fails if nothing in the world is called so.
func (s *stage) resolveName(name string) string {
	byKind := map[string]string{}
	for _, area := range s.areas {
		if area.names != nil {
			area.names(s.World, byKind)
		}
	}
	if byKind[name] != "" {
		return byKind[name]
	}
	known := slices.Concat(s.actorNames(), slices.Sorted(maps.Keys(s.met)), slices.Sorted(maps.Values(byKind)))
	at := slices.IndexFunc(known, func(other string) bool { return strings.EqualFold(name, other) })
	if at < 0 {
		s.fail("nothing is called %q%s", name, suggest.Hint(name, append(slices.Sorted(maps.Keys(byKind)), known...)))
	}
	return known[at]
}

// distance returns how many cells from an actor its client believes an entity in sight to be.
func (s *stage) distance(a *actor, id uint64) float64 {
	x, y := a.Position(id, int64(s.Now))
	myX, myY := a.Position(a.Arrival.Self, int64(s.Now))
	return math.Hypot(float64(x-myX), float64(y-myY)) / proto.UnitsPerCell
}
