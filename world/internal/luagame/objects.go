package luagame

import (
	"slices"

	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/script"
)

var objectFunctions = map[string]function{
	"place":      placeObject,
	"object":     findObject,
	"objects":    listObjects,
	"state":      objectState,
	"set_state":  func(c call) results { return c.act(c.tx.SetState(c.id(1), c.name(2), c.optionalID(3))) },
	"properties": placedProperties,

	"map_info": mapInfo,
	"regions":  listRegions,
	"blocked":  func(c call) results { return results{c.tx.Blocked(c.coordinate(1), c.coordinate(2))} },
	"line_of_sight": func(c call) results {
		return results{c.tx.LineOfSight(c.coordinate(1), c.coordinate(2), c.coordinate(3), c.coordinate(4))}
	},
}

func propertiesValue(properties []event.Property) script.Table {
	t := script.Table{}
	for _, p := range slices.Backward(properties) { // the first of a name counts
		t = append(t, p.Name, p.Value)
	}
	return t
}

func areaValue(a game.Area) script.Table {
	return script.Table{
		"name", a.Name, "x", a.X, "y", a.Y, "width", a.Width, "height", a.Height,
		"properties", propertiesValue(a.Properties),
	}
}

func placeObject(c call) results {
	var how game.Placing
	c.table(4, &how, "{state = text, name = text, properties = {NAME = text}}")
	id, err := c.tx.Place(c.name(1), c.coordinate(2), c.coordinate(3), how)
	c.args.Charge(actionCost)
	return c.valueOr(idValue(id), err)
}

func findObject(c call) results {
	id, _ := c.tx.Object(c.name(1))
	return results{idValue(id)}
}

func listObjects(c call) results {
	ids, err := c.tx.Objects(c.coordinate(1), c.coordinate(2), c.args.Number(3, 0, game.MaxNear), c.optionalName(4))
	return c.valueOr(idValues(ids), err)
}

func objectState(c call) results {
	state, err := c.tx.State(c.id(1), c.optionalID(2))
	return c.valueOr(textValue(state), err)[:1]
}

func placedProperties(c call) results {
	properties, err := c.tx.Properties(c.id(1))
	return c.valueOr(propertiesValue(properties), err)[:1]
}

func mapInfo(c call) results {
	m := c.tx.MapInfo()
	return results{append(areaValue(m.Area), "pvp", m.PvP, "dungeon", m.Dungeon)}
}

func listRegions(c call) results {
	var areas []game.Area
	if c.args.Has(1) {
		areas = c.tx.RegionsAt(c.coordinate(1), c.coordinate(2))
	} else {
		areas = c.tx.Regions()
	}
	list := []any{}
	for _, a := range areas {
		list = append(list, areaValue(a))
	}
	return results{list}
}
