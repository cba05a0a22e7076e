package admin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/suggest"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Place is a cell of a map.
type Place struct {
	Map string `json:"map"`
	X   int32  `json:"x"`
	Y   int32  `json:"y"`
}

// Character is a character as an operator sees it.
type Character struct {
	Name   string `json:"name"`
	Bot    bool   `json:"bot"`
	Online bool   `json:"online"`
	Place
	Shard int `json:"shard"`
	// State is "alive", "dead", "ghost" or "living_ghost".
	State  string `json:"state"`
	Health int    `json:"health"`
	Level  int    `json:"level"`
	// Account is set only in the answer to a request to find.
	Account string `json:"account,omitempty"`
	// Node is the one that has it, on PostgreSQL.
	Node string `json:"node,omitempty"`
	// Possessions is as of its last save, and is set only in the answer to a request to find.
	Possessions *Possessions `json:"possessions,omitempty"`
}

// String returns c in one line.
func (c Character) String() string {
	presence := "offline"
	if c.Online {
		presence = fmt.Sprint("online in shard ", c.Shard)
	}
	if c.Node != "" {
		presence += " on " + c.Node
	}
	if c.Account != "" {
		presence += "; account " + c.Account
	}
	return fmt.Sprintf("%s: %s, level %d, health %d, at %s %d %d, %s",
		c.Name, strings.ReplaceAll(c.State, "_", " "), c.Level, c.Health, c.Map, c.X, c.Y, presence)
}

// Summons is the body of a request to bring a character to another.
type Summons struct {
	To string `json:"to"`
}

// Gift is the body of a request to give. With no Count it gives one.
type Gift struct {
	Item  string `json:"item"`
	Count *int64 `json:"count,omitempty"`
}

// Spawning is the body of a request to spawn beside a character. With no Count it spawns one.
type Spawning struct {
	Mob   string `json:"mob"`
	Count *int64 `json:"count,omitempty"`
}

// characterAPI inspects and acts on one character, on whichever node has it.
type characterAPI struct {
	*Config

	orderCall nodeCall[order, outcome]
}

func newCharacterAPI(config *Config, routes *router) *characterAPI {
	a := &characterAPI{Config: config}
	a.orderCall = newNodeCall(config, "order", a.orderHere)
	route(routes, "GET /api/characters/{name}", a.find)
	route(routes, "POST /api/characters/{name}/teleport", a.teleport)
	route(routes, "POST /api/characters/{name}/kill", a.kill(zoneio.Kill))
	route(routes, "POST /api/characters/{name}/kill-target", a.kill(zoneio.KillTarget))
	route(routes, "POST /api/characters/{name}/revive", a.revive)
	route(routes, "POST /api/characters/{name}/kick", a.kick)
	route(routes, "POST /api/characters/{name}/summon", a.summon)
	submitRoute(routes, "POST /api/characters/{name}/give", submission[Gift, Given]{
		direct: a.giveNow, prepare: a.prepareGift, answer: a.answerGift,
	})
	submitRoute(routes, "POST /api/characters/{name}/mail", submission[Letter, Mailed]{
		prepare: a.prepareLetter, answer: answerLetter,
	})
	route(routes, "POST /api/characters/{name}/spawn", a.spawn)
	return a
}

func describe(c world.Character, online bool) Character {
	cell := c.Position.Cell()
	return Character{
		Name: c.Name, Bot: c.Bot, Online: online, Place: Place{c.Map, cell.X, cell.Y}, Shard: c.Shard,
		State: c.State(), Health: c.Health, Level: c.Level,
	}
}

// lookUp returns a character as it was last saved.
func (a *characterAPI) lookUp(r *http.Request) (world.Character, error) {
	c, err := a.Store.Characters.Find(r.Context(), r.PathValue("name"))
	return c, orNoSuchCharacter(r, err)
}

func orNoSuchCharacter(r *http.Request, err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return refuse(http.StatusNotFound, "there is no character %q", r.PathValue("name"))
	}
	return err
}

var refusals = map[proto.Reason]string{
	proto.Reason_NO_SUCH_CHARACTER: "is not online",
	proto.Reason_IN_TRANSIT:        "is on its way from one node to another; try again",
	proto.Reason_NODE_UNREACHABLE:  "cannot be sent to a node that is out of reach",
	proto.Reason_DEAD:              "is not alive",
	proto.Reason_NOT_DEAD:          "is alive",
	proto.Reason_CANCELLED:         "was stopped from doing that by the game's code",
	proto.Reason_SERVER_ERROR:      "is in a shard that has just crashed",
	proto.Reason_BUSY:              "has too many commands waiting",
	proto.Reason_TARGET_GONE:       "has no living mob selected",
	proto.Reason_BAG_FULL:          "has no room for that",
	proto.Reason_FULL:              "is in a shard that has no room for so many more mobs",
	proto.Reason_SAVES_BEHIND:      "cannot be given anything while the database is behind",
	proto.Reason_INVALID:           "is in a shard whose world does not have that yet",
}

// carryOut gives an order about the request's character, and puts a shard's refusal into words.
func (a *characterAPI) carryOut(r *http.Request, in order) (outcome, error) {
	in.Name = r.PathValue("name")
	result, err := a.runOnOwner(r.Context(), in)
	if err != nil || result.Refusal == proto.Reason_NONE {
		return result, err
	}
	c, err := a.lookUp(r)
	refusal := refuse(http.StatusConflict, "%s %s", c.Name, refusals[result.Refusal])
	return outcome{Refusal: result.Refusal}, cmp.Or(err, refusal)
}

func (a *characterAPI) find(r *http.Request, _ nothing) (Character, error) {
	c, err := a.inspect(r)
	if err != nil {
		return c, err
	}
	stored, err := a.lookUp(r)
	if err != nil {
		return c, err
	}
	owner, err := a.Store.Accounts.AccountOf(r.Context(), c.Name)
	c.Account, c.Possessions = owner.Name, possessionsOf(&stored)
	return c, orNoSuchCharacter(r, err)
}

// inspect waits for any handoff to end.
func (a *characterAPI) inspect(r *http.Request) (Character, error) {
	op := zoneio.Operation{Verb: zoneio.Inspect}
	result, err := a.runOnOwner(r.Context(), order{Name: r.PathValue("name"), Operation: op})
	if err != nil || result.Refusal == proto.Reason_NONE {
		return result.Character, err
	}
	c, err := a.lookUp(r)
	c.FollowMaps(a.World())
	return describe(c, result.Refusal != proto.Reason_NO_SUCH_CHARACTER), err
}

func (a *characterAPI) teleport(r *http.Request, to Place) (Character, error) {
	m, err := a.mapNamed(to.Map)
	if err != nil {
		return Character{}, err
	}
	cell := nav.Cell{X: to.X, Y: to.Y}
	if bounds := m.Grid.Bounds(); !m.Grid.Free(cell) {
		return Character{}, refuse(http.StatusBadRequest, "(%d, %d) is a wall, or off the %d×%d map %s",
			to.X, to.Y, bounds.Width, bounds.Height, m.Name)
	}
	moved, err := a.move(r, zoneio.Operation{Verb: zoneio.Move, Map: m.Name, Cell: cell})
	if err == nil {
		a.tellSubject(r, "The staff have moved you to %s.", m.Name)
	}
	return moved, err
}

func (a *characterAPI) summon(r *http.Request, in Summons) (Character, error) {
	if saved.NameKey(in.To) == saved.NameKey(r.PathValue("name")) {
		return Character{}, refuse(http.StatusBadRequest, "%s cannot be brought to itself", in.To)
	}
	host, err := a.runOnOwner(r.Context(), order{Name: in.To, Operation: zoneio.Operation{Verb: zoneio.Inspect}})
	if err == nil && host.Refusal != proto.Reason_NONE {
		err = refuse(http.StatusConflict, "%q %s", in.To, refusals[host.Refusal])
	}
	if err != nil {
		return Character{}, err
	}
	moved, err := a.move(r, zoneio.Operation{Verb: zoneio.Summon, Text: in.To})
	if err == nil && (moved.Map != host.Character.Map || moved.Shard != host.Character.Shard) {
		err = refuse(http.StatusConflict, "%s moved on meanwhile, and %s is at %s %d %d",
			host.Character.Name, moved.Name, moved.Map, moved.X, moved.Y)
	}
	if err == nil {
		a.tellSubject(r, "The staff have summoned you to %s.", host.Character.Name)
	}
	return moved, err
}

// move carries out an operation that starts a handoff, and waits for its end.
func (a *characterAPI) move(r *http.Request, op zoneio.Operation) (Character, error) {
	if _, err := a.carryOut(r, order{Operation: op}); err != nil {
		return Character{}, err
	}
	c, err := a.inspect(r)
	if err == nil && !c.Online {
		err = refuse(http.StatusConflict, "%s logged out meanwhile", c.Name)
	}
	if err == nil && op.Verb == zoneio.Move && c.Map != op.Map && a.Bus != nil {
		err = refuse(http.StatusConflict, "%s is at %s %d %d; it has moved on, or the node that has %s is out of reach",
			c.Name, c.Map, c.X, c.Y, op.Map)
	}
	return c, err
}

// kill returns the handler that kills a character, or the mob that it has selected.
func (a *characterAPI) kill(verb zoneio.Verb) func(*http.Request, nothing) (Killed, error) {
	return func(r *http.Request, _ nothing) (Killed, error) {
		done, err := a.carryOut(r, order{Operation: zoneio.Operation{Verb: verb}})
		if err == nil && verb == zoneio.Kill {
			a.tellSubject(r, "The staff have killed you.")
		}
		return Killed{done.Character, done.Mob}, err
	}
}

func (a *characterAPI) revive(r *http.Request, _ nothing) (Character, error) {
	done, err := a.carryOut(r, order{Operation: zoneio.Operation{Verb: zoneio.Revive}})
	if err == nil {
		a.tellSubject(r, "The staff have revived you.")
	}
	return done.Character, err
}

func (a *characterAPI) spawn(r *http.Request, in Spawning) (Spawned, error) {
	op, err := creation(zoneio.Spawn, "mob", mobKinds(a.World()), in.Mob, in.Count)
	if err != nil {
		return Spawned{}, err
	}
	done, err := a.carryOut(r, order{Operation: op})
	return Spawned{done.Character, op.Text, op.Count}, err
}

func itemKinds(w *content.World) []string {
	kinds := []string{content.Gold}
	for _, item := range w.Items {
		kinds = append(kinds, item.Kind)
	}
	return kinds
}

func mobKinds(w *content.World) []string { return slices.Sorted(maps.Keys(w.Mobs)) }

// creation checks a request to make some of a thing, of one of some kinds, and returns its operation.
func creation(verb zoneio.Verb, thing string, kinds []string, kind string, count *int64) (zoneio.Operation, error) {
	op := zoneio.Operation{Verb: verb, Text: content.Key(kind), Count: 1}
	if count != nil {
		op.Count = *count
	}
	switch {
	case !slices.Contains(kinds, op.Text):
		return op, refuse(http.StatusNotFound, "the world has no %s %q%s", thing, kind, suggest.Hint(kind, kinds))
	case op.Count < 1:
		return op, refuse(http.StatusBadRequest, "the count must be above 0, not %d", op.Count)
	}
	return op, nil
}

func (a *characterAPI) kick(r *http.Request, _ nothing) (Kicked, error) {
	_, err := a.carryOut(r, order{Kick: true})
	return Kicked{r.PathValue("name")}, err
}

// A character that is between nodes is looked for again after retryPause, for up to retryTime.
const retryPause, retryTime = 25 * time.Millisecond, 3 * time.Second

// order is an operation on a character, or a kick.
type order struct {
	Name      string
	Operation zoneio.Operation
	Kick      bool
}

type outcome struct {
	Character Character
	Refusal   proto.Reason
	Mob       string
}

// missed reports whether nothing was done, as the node does not have the character.
func (o outcome) missed() bool {
	return o.Refusal == proto.Reason_NO_SUCH_CHARACTER || o.Refusal == proto.Reason_IN_TRANSIT
}

func (a *characterAPI) orderHere(ctx context.Context, in order) (_ outcome, err error) {
	var result zoneio.Operated
	if in.Kick {
		result, err = a.Node.Kick(ctx, in.Name)
	} else {
		result, err = a.Node.Operate(ctx, in.Name, in.Operation)
	}
	c := describe(result.Character, true)
	c.Node = a.Self.Name
	return outcome{c, result.Refusal, result.Mob}, err
}

// runOnOwner carries out an order wherever its character is. It tries again only after a node has
// said that it did nothing, so the order acts once at most.
func (a *characterAPI) runOnOwner(ctx context.Context, in order) (outcome, error) {
	result, err := a.orderHere(ctx, in)
	if a.Bus == nil {
		return result, err
	}
	giveUp := time.Now().Add(retryTime)
	for pause := time.Duration(0); err == nil && result.missed(); pause = retryPause {
		select {
		case <-ctx.Done():
			return result, ctx.Err()
		case <-time.After(pause):
		}
		holder, failure := a.Store.Characters.OwningNode(ctx, in.Name)
		switch {
		case failure != nil && !errors.Is(failure, store.ErrNotFound):
			return result, failure
		case holder == 0:
			return outcome{Refusal: proto.Reason_NO_SUCH_CHARACTER}, nil
		case time.Now().After(giveUp):
			return outcome{Refusal: proto.Reason_IN_TRANSIT}, nil
		}
		members := a.members()
		if at := slices.IndexFunc(members, func(m store.Member) bool { return m.ID == holder }); at >= 0 {
			result, err = a.orderCall.on(ctx, members[at], in)
		}
	}
	return result, err
}
