package luagame

import (
	"encoding/json"

	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/realmio"
)

var realmFunctions = map[string]function{
	"realm_get": realmGet,
	"realm_set": func(c call) results { return c.act(c.tx.RealmSet(c.name(1), c.data(2), c.reply(3))) },
	"realm_add": func(c call) results {
		return c.act(c.tx.RealmAdd(c.name(1), c.args.Number(2, -realmio.MaxSum, realmio.MaxSum), c.reply(3)))
	},
	"realm_compare_and_set": func(c call) results {
		return c.act(c.tx.RealmCompareAndSet(c.name(1), c.data(2), c.data(3), c.reply(4)))
	},

	"signal":           func(c call) results { return c.act(c.tx.Signal(c.name(1), c.data(2))) },
	"signal_map":       func(c call) results { return c.act(c.tx.SignalMap(c.name(1), c.name(2), c.data(3))) },
	"signal_character": signalCharacter,
	"find_character":   func(c call) results { return c.act(c.tx.FindCharacter(c.name(1), c.reply(2))) },
}

func realmGet(c call) results {
	var value json.RawMessage
	c.outcome(c.tx.RealmGet(c.name(1), &value))
	return results{script.JSON(value)}
}

// signalCharacter takes no id, which as text would be the name of nobody.
func signalCharacter(c call) results {
	if !c.args.IsText(1) {
		c.args.Fail("argument 1 must be the name of a character, such as game.entity(id).name")
	}
	return c.act(c.tx.SignalCharacter(c.name(1), c.name(2), c.data(3)))
}

// reply reads a table that asks for an event, or nil.
func (c call) reply(i int) game.Reply {
	var t struct {
		Event string          `json:"event"`
		ID    game.ID         `json:"id"`
		Name  string          `json:"name"`
		Data  json.RawMessage `json:"data"`
	}
	c.table(i, &t, `{ event = "crown", id = id }`)
	reply := game.Reply{Event: t.Event, ID: t.ID, Name: t.Name}
	if t.Data != nil {
		reply.Data = script.JSON(t.Data)
	}
	return reply
}
