package luagame

import (
	"encoding/json"
	"errors"
	"maps"
	"strings"
	"time"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// These are in instructions.
const (
	// actionCost is charged for whatever clients are told of.
	actionCost = 200
	// A mistake is charged for each name in the world, as its message may have taken a search for a similar one.
	nameCost, maxMistakeCost = 10, 20_000
)

// call is one call of a function of the table game.
type call struct {
	*binding
	args script.Args
}

type results = []any

// function is one of the table game.
type function = func(call) results

// functions has all that script/annotations describes, except "on".
var functions = func() map[string]function {
	all := map[string]function{}
	for _, part := range []map[string]function{
		leaderboardFunctions,
		basicFunctions, characterFunctions, groupFunctions, itemFunctions, objectFunctions, skillFunctions,
		realmFunctions, outsideFunctions, mailFunctions,
	} {
		maps.Copy(all, part)
	}
	return all
}()

var basicFunctions = map[string]function{
	"now":        func(c call) results { return results{float64(c.tx.Now().UnixMilli()) / 1000} },
	"entity":     func(c call) results { return results{entityValue(c.tx, c.id(1))} },
	"characters": func(c call) results { return results{idValues(c.tx.Characters())} },
	"map":        mapName,
	"region":     region,
	"near": func(c call) results {
		return results{idValues(c.tx.Near(c.id(1), c.args.Number(2, 0, game.MaxNear)))}
	},

	"spawn":  spawn,
	"remove": func(c call) results { return c.act(c.tx.Remove(c.id(1))) },
	"walk":   func(c call) results { return c.act(c.tx.Walk(c.id(1), c.coordinate(2), c.coordinate(3))) },
	"attack": func(c call) results { return c.act(c.tx.Attack(c.id(1), c.optionalID(2))) },
	"hurt":   func(c call) results { return c.act(c.tx.Hurt(c.id(1), c.amount(2), c.optionalID(3))) },
	"heal":   func(c call) results { return c.act(c.tx.Heal(c.id(1), c.amount(2))) },
	"reward": func(c call) results { return c.act(c.tx.Reward(c.id(1), c.amount(2))) },
	"teleport": func(c call) results {
		return c.act(c.tx.Teleport(c.id(1), c.name(2), c.coordinate(3), c.coordinate(4)))
	},

	"get":     get,
	"set":     func(c call) results { return c.outcome(c.tx.Set(c.id(1), c.name(2), c.data(3))) },
	"quest":   quest,
	"begin":   func(c call) results { return c.outcome(c.tx.Begin(c.id(1), c.name(2))) },
	"advance": func(c call) results { return c.outcome(c.tx.Advance(c.id(1), c.name(2))) },

	"say":    func(c call) results { return c.act(c.tx.Say(c.id(1), c.args.Text(2, zoneio.MaxChatLine))) },
	"tell":   func(c call) results { return c.outcome(c.tx.Tell(c.id(1), c.args.Text(2, content.MaxSpeech)))[:1] },
	"send":   func(c call) results { return c.outcome(c.tx.Send(c.id(1), c.name(2), c.data(3)))[:1] },
	"after":  after,
	"cancel": cancel,
}

func (b *binding) callFunction(name string, args script.Args) results {
	out := functions[name](call{b, args})
	args.Charge(b.tx.TakeWork())
	return out
}

// id reads an id. The call's budget grows for each character that it names.
func (c call) id(i int) game.ID {
	id := game.ID(c.args.ID(i))
	if character := c.tx.CharacterID(id); character != 0 && !c.extended[character] {
		c.extended[character] = true
		c.args.Extend(dispatch.PerCharacter)
	}
	return id
}

func (c call) optionalID(i int) game.ID {
	if c.args.Has(i) {
		return c.id(i)
	}
	return 0
}

func (c call) optionalName(i int) string {
	if c.args.Has(i) {
		return c.name(i)
	}
	return ""
}

// table reads an argument, unless it is nil, into a struct with tags for JSON. form says what it should look like.
func (c call) table(i int, into any, form string) {
	if !c.args.Has(i) {
		return
	}
	decoder := json.NewDecoder(strings.NewReader(string(c.data(i))))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		c.args.Fail("argument %d must be a table such as %s", i, form)
	}
}

func (c call) count(i int) int64 {
	if c.args.Has(i) {
		return c.args.Whole(i, 1, saved.MaxGold)
	}
	return 1
}

func (c call) name(i int) string      { return c.args.Text(i, game.MaxName) }
func (c call) amount(i int) int       { return int(c.args.Whole(i, 0, game.MaxAmount)) }
func (c call) coordinate(i int) int   { return int(c.args.Whole(i, -1<<30, 1<<30)) }
func (c call) data(i int) script.JSON { return c.args.Data(i, game.MaxData) }

// outcome returns true, or false and the reason for a refusal. It ends the function at any other error.
func (c call) outcome(err error) results {
	if refusal, ok := errors.AsType[game.Refusal](err); ok {
		return results{false, refusal.Error()}
	} else if err != nil {
		w := c.z.World
		names := len(w.Items) + len(w.Mobs) + len(w.Quests) + len(w.Maps)
		c.args.Charge(c.tx.TakeWork() + min(nameCost*names, maxMistakeCost))
		c.args.Fail("%v", err)
	}
	return results{true}
}

// valueOr returns a value, or nil and the reason for a refusal. It ends the function at any other error.
func (c call) valueOr(value any, err error) results {
	if out := c.outcome(err); err != nil {
		return results{nil, out[1]}
	}
	return results{value}
}

// act is outcome for something that clients are told of.
func (c call) act(err error) results {
	c.args.Charge(actionCost)
	return c.outcome(err)
}

func idValues(ids []game.ID) []any {
	values := []any{}
	for _, id := range ids {
		values = append(values, idValue(id))
	}
	return values
}

func mapName(c call) results {
	name, shard := c.tx.Map()
	return results{name, shard}
}

func region(c call) results {
	if x, y, found := c.tx.Region(c.name(1)); found {
		return results{x, y}
	}
	return results{nil}
}

func spawn(c call) results {
	id, err := c.tx.Spawn(c.name(1), c.coordinate(2), c.coordinate(3))
	c.act(err)
	return results{idValue(id)}
}

func get(c call) results {
	var value json.RawMessage
	c.outcome(c.tx.Get(c.id(1), c.name(2), &value))
	return results{script.JSON(value)}
}

func quest(c call) results {
	progress, err := c.tx.Quest(c.id(1), c.name(2))
	c.outcome(err)
	switch {
	case progress.Step > 0:
		return results{"active", progress.Step}
	case progress.Finished > 0:
		return results{"finished"}
	}
	return results{nil}
}

func after(c call) results {
	wait := time.Duration(c.args.Number(1, 0, game.MaxWait.Seconds()) * float64(time.Second))
	timer, err := c.tx.After(wait, c.name(2), c.data(3))
	c.outcome(err)
	c.latestTimer = timer
	return results{float64(timer)}
}

func cancel(c call) results {
	if c.args.IsText(1) {
		return results{c.tx.CancelAll(c.name(1))}
	}
	return results{c.args.Has(1) && c.tx.Cancel(game.TimerID(c.args.ID(1)))}
}
