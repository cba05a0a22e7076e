package luagame

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/internal/script"
)

const (
	// stackCost is charged, in instructions, for each slot that a script reads.
	stackCost = 20
	// instanceForm is the fields of an instance, for the message of a mistake.
	instanceForm = "{name = text, description = text, maker = text, quality = text, factor = number, " +
		"rolls = {STAT = number}, durability = whole number, bound = boolean, data = anything}"
)

var itemFunctions = map[string]function{
	"give":  func(c call) results { return c.act(c.tx.Give(c.id(1), c.name(2), c.count(3))) },
	"take":  func(c call) results { return c.act(c.tx.Take(c.id(1), c.name(2), c.count(3))) },
	"count": count,
	"items": listItems,
	"drop":  dropLoot,

	"make":     makeInstance,
	"instance": readInstance,
	"set_instance": func(c call) results {
		return c.act(c.tx.SetInstance(c.id(1), game.InstanceID(c.name(2)), c.instanceFields(3)))
	},
	"take_instance": func(c call) results { return c.act(c.tx.TakeInstance(c.id(1), game.InstanceID(c.name(2)))) },
	"wear":          wear,
	"repair":        repair,

	"open_container": func(c call) results { return c.act(c.tx.OpenContainer(c.id(1), c.name(2), c.optionalID(3))) },
	"teach_recipe":   func(c call) results { return c.act(c.tx.TeachRecipe(c.id(1), c.name(2))) },
	"forget_recipe":  func(c call) results { return c.act(c.tx.ForgetRecipe(c.id(1), c.name(2))) },
	"knows_recipe":   knowsRecipe,
}

func count(c call) results {
	n, worn, err := c.tx.Count(c.id(1), c.name(2))
	c.outcome(err)
	return results{float64(n), worn}
}

func (c call) instanceFields(i int) (fields game.InstanceFields) {
	c.table(i, &fields, instanceForm)
	return fields
}

func stackValue(s game.Stack) script.Table {
	t := script.Table{"item", s.Item, "name", s.Name, "count", float64(s.Count), "worn", s.Worn, "bound", s.Bound}
	if s.Instance == "" {
		return t
	}
	rolls := script.Table{}
	for _, stat := range slices.Sorted(maps.Keys(s.Rolls)) {
		rolls = append(rolls, stat, s.Rolls[stat])
	}
	t = append(t, "instance", string(s.Instance), "description", textValue(s.Description), "maker", textValue(s.Maker),
		"quality", textValue(s.Quality), "factor", s.Factor, "rolls", rolls, "data", script.JSON(s.Data))
	if s.MaxDurability > 0 {
		t = append(t, "durability", s.Durability, "max_durability", s.MaxDurability)
	}
	return t
}

func listItems(c call) results {
	stacks, gold, err := c.tx.Items(c.id(1), c.optionalName(2))
	c.outcome(err)
	c.args.Charge(stackCost * len(stacks))
	values := []any{}
	for _, s := range stacks {
		values = append(values, stackValue(s))
	}
	return results{values, float64(gold)}
}

func readInstance(c call) results {
	if s, found := c.tx.Instance(c.id(1), game.InstanceID(c.optionalName(2))); found {
		c.args.Charge(stackCost)
		return results{stackValue(s)}
	}
	return results{nil}
}

func makeInstance(c call) results {
	instance, err := c.tx.Make(c.id(1), c.name(2), c.instanceFields(3))
	c.args.Charge(actionCost)
	return c.valueOr(string(instance), err)
}

func wear(c call) results {
	points := 1
	if c.args.Has(3) {
		points = c.amount(3)
	}
	return c.act(c.tx.Wear(c.id(1), c.name(2), points))
}

func repair(c call) results {
	points, err := c.tx.Repair(c.id(1), game.InstanceID(c.optionalName(2)))
	c.args.Charge(actionCost)
	return c.valueOr(points, err)
}

func dropLoot(c call) results {
	var options game.DropOptions
	c.table(5, &options, "{owner = id, instance = "+instanceForm+"}")
	return c.act(c.tx.Drop(c.name(1), c.count(2), c.coordinate(3), c.coordinate(4), options))
}

func knowsRecipe(c call) results {
	knows, err := c.tx.KnowsRecipe(c.id(1), c.name(2))
	c.outcome(err)
	return results{knows}
}
