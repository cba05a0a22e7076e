package luagame

import (
	"github.com/tickhold/tickhold/world/game"
)

var characterFunctions = map[string]function{
	"stat":        stat,
	"modify":      modify,
	"set_class":   func(c call) results { return c.act(c.tx.SetClass(c.id(1), c.name(2))) },
	"set_faction": func(c call) results { return c.act(c.tx.SetFaction(c.id(1), c.optionalName(2))) },
	"set_look":    func(c call) results { return c.act(c.tx.SetLook(c.id(1), c.optionalName(2))) },
	"show":        func(c call) results { return c.act(c.tx.Show(c.id(1), c.args.Data(2, game.MaxShown))) },
	"tame":        tame,
	"pets":        func(c call) results { return results{idValues(c.tx.Pets(c.id(1)))} },
	"threat":      threat,
}

func stat(c call) results {
	value, err := c.tx.Stat(c.id(1), c.name(2))
	return c.valueOr(value, err)
}

func modify(c call) results {
	var modifiers game.Modifiers
	c.table(3, &modifiers, "{plus = {STAT = number}, times = {STAT = number}}")
	return c.act(c.tx.Modify(c.id(1), c.name(2), modifiers))
}

func tame(c call) results {
	pet, err := c.tx.Tame(c.id(1), c.id(2), c.optionalName(3))
	c.args.Charge(actionCost)
	return c.valueOr(idValue(pet), err)
}

func threat(c call) results {
	amount := 0
	if c.args.Has(3) {
		amount = int(c.args.Whole(3, -game.MaxAmount, game.MaxAmount))
	}
	total, err := c.tx.Threaten(c.id(1), c.id(2), amount)
	return c.valueOr(total, err)
}
