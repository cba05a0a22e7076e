package admin

import (
	"errors"
	"net/http"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/nav"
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
}

// Ban is the body of a request to ban. With no duration in For, it has no end.
type Ban struct {
	For    string `json:"for,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// Banned answers a request to ban or unban.
type Banned struct {
	Account string `json:"account"`
}

func describe(c world.Character, online bool) Character {
	cell := c.Position.Cell()
	return Character{c.Name, c.Bot, online, Place{c.Map, cell.X, cell.Y}, c.Shard, c.State(), c.Health, c.Level}
}

// lookUp returns a character as it was last saved.
func (a *api) lookUp(r *http.Request) (world.Character, error) {
	c, err := a.Store.Find(r.Context(), r.PathValue("name"))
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
	proto.Reason_DEAD:              "is not alive",
	proto.Reason_NOT_DEAD:          "is alive",
	proto.Reason_CANCELLED:         "was kept from that by a hook of the game",
	proto.Reason_SERVER_ERROR:      "is in a shard that has just crashed",
	proto.Reason_BUSY:              "has too many commands waiting",
}

// explain puts a shard's refusal into words.
func (a *api) explain(r *http.Request, refusal proto.Reason) error {
	if refusal == proto.Reason_NONE {
		return nil
	}
	c, err := a.lookUp(r)
	if err != nil {
		return err
	}
	return refuse(http.StatusConflict, "%s %s", c.Name, refusals[refusal])
}

func (a *api) operate(r *http.Request, op world.Operation) (Character, error) {
	result, err := a.Node.Operate(r.Context(), r.PathValue("name"), op)
	if err == nil {
		err = a.explain(r, result.Refusal)
	}
	return describe(result.Character, true), err
}

func (a *api) find(r *http.Request, _ nothing) (Character, error) {
	result, err := a.Node.Operate(r.Context(), r.PathValue("name"), world.Operation{Verb: world.Inspect})
	if err != nil || result.Refusal == proto.Reason_NONE {
		return describe(result.Character, true), err
	}
	c, err := a.lookUp(r)
	return describe(c, result.Refusal != proto.Reason_NO_SUCH_CHARACTER), err
}

func (a *api) teleport(r *http.Request, to Place) (Character, error) {
	m, err := a.mapNamed(to.Map)
	if err != nil {
		return Character{}, err
	}
	cell := nav.Cell{X: to.X, Y: to.Y}
	if bounds := m.Grid.Bounds(); !m.Grid.Free(cell) {
		return Character{}, refuse(http.StatusBadRequest, "(%d, %d) is a wall, or off the %d×%d map %s", to.X, to.Y, bounds.Width, bounds.Height, m.Name)
	}
	if _, err := a.operate(r, world.Operation{Verb: world.Move, Map: m.Name, Cell: cell}); err != nil {
		return Character{}, err
	}
	return a.find(r, nothing{}) // which waits for the handoff
}

func (a *api) kill(r *http.Request, _ nothing) (Character, error) {
	return a.operate(r, world.Operation{Verb: world.Kill})
}

func (a *api) revive(r *http.Request, _ nothing) (Character, error) {
	return a.operate(r, world.Operation{Verb: world.Raise})
}

func (a *api) kick(r *http.Request, _ nothing) (nothing, error) {
	result, err := a.Node.Kick(r.Context(), r.PathValue("name"))
	if err == nil {
		err = a.explain(r, result.Refusal)
	}
	return nothing{}, err
}

func (a *api) ban(r *http.Request, in Ban) (Banned, error) {
	until := int64(store.ForGood)
	if in.For != "" {
		d, err := time.ParseDuration(in.For)
		if err != nil || d <= 0 {
			return Banned{}, refuse(http.StatusBadRequest, `a ban's length must be a duration above 0, such as "72h", not %q`, in.For)
		}
		until = time.Now().Add(d).Unix() + 1
	}
	if err := checkText("the reason", in.Reason); err != nil && in.Reason != "" {
		return Banned{}, err
	}
	account, err := a.Store.Ban(r.Context(), r.PathValue("name"), until, in.Reason)
	if err == nil {
		a.Gateway.Expel(account)
	}
	return Banned{account.Name}, orNoSuchCharacter(r, err)
}

func (a *api) unban(r *http.Request, _ nothing) (Banned, error) {
	account, err := a.Store.Ban(r.Context(), r.PathValue("name"), 0, "")
	return Banned{account.Name}, orNoSuchCharacter(r, err)
}
