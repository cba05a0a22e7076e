package luagame

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/saved"
)

// idValue returns an id as scripts get it, which is nil for none.
func idValue(id game.ID) any {
	if id == 0 {
		return nil
	}
	return float64(id)
}

// textValue returns nil for "".
func textValue(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// trueValue returns nil for false.
func trueValue(is bool) any {
	if !is {
		return nil
	}
	return true
}

// entityValue returns a copy of an entity, or nil.
func entityValue(tx *game.Tx, id game.ID) any {
	e, found := tx.Entity(id)
	if !found {
		return nil
	}
	t := script.Table{
		"id", idValue(e.ID), "type", e.Type.Label(), "kind", textValue(e.Kind), "name", e.Name, "x", e.X, "y", e.Y,
		"alive", e.Alive, "fighting", e.Fighting, "health", e.Health, "max_health", e.MaxHealth,
		"level", e.Level, "target", idValue(e.Target),
	}
	if e.Look != "" || e.State != "" || e.Shown != "" || e.Faction != "" || e.Owner != 0 {
		t = append(t, "look", textValue(e.Look), "state", textValue(e.State), "shown", script.JSON(e.Shown),
			"faction", textValue(e.Faction), "owner", idValue(e.Owner))
	}
	if e.Stunned || e.Rooted || e.Immune {
		t = append(t, "stunned", trueValue(e.Stunned), "rooted", trueValue(e.Rooted), "immune", trueValue(e.Immune))
	}
	if classes := (script.Table{}); len(e.Classes) > 0 {
		for _, class := range e.Classes {
			classes = append(classes, class, true)
		}
		t = append(t, "classes", classes)
	}
	if e.Character != 0 {
		t = append(t, "character", float64(e.Character), "experience", float64(e.Experience), "mana", e.Mana)
	}
	if e.Party != 0 {
		t = append(t, "party", strconv.FormatInt(e.Party, 10))
	}
	return t
}

// tableOf returns an event as scripts get it.
func tableOf(tx *game.Tx, e event.Event) script.Table {
	switch e := e.(type) {
	case *event.Start:
		return script.Table{"reloaded", e.Reloaded}
	case *event.Enter:
		return script.Table{"id", idValue(e.ID), "how", e.How}
	case *event.Leave:
		return script.Table{"id", idValue(e.ID), "logout", e.Logout}
	case *event.Region:
		return script.Table{"id", idValue(e.ID), "name", e.Name, "properties", propertiesValue(e.Properties)}
	case *event.Timer:
		return script.Table{"name", e.Name, "data", script.JSON(e.Data)}
	case *event.Command:
		words := []any{}
		for word := range strings.FieldsSeq(e.Text) {
			words = append(words, word)
		}
		return script.Table{"id", idValue(e.ID), "name", e.Name, "text", e.Text, "words", words}
	case *event.Message:
		return script.Table{"id", idValue(e.ID), "name", e.Name, "data", script.JSON(e.Data)}
	case *event.Think:
		return script.Table{"id", idValue(e.ID), "kind", e.Kind}
	case *event.Blow:
		attacker, target := entityValue(tx, e.Attacker), entityValue(tx, e.Target)
		return script.Table{"attacker", attacker, "target", target, "damage", e.Damage}
	case *event.Damage:
		attacker, target := idValue(e.Attacker), idValue(e.Target)
		return script.Table{"attacker", attacker, "target", target, "kind", textValue(e.Kind), "damage", e.Damage}
	case *event.Kill:
		return tableOf(tx, (*event.Damage)(e))
	case *event.Use:
		return script.Table{"id", idValue(e.ID), "item", e.Item, "instance", luaValue(e.Instance)}
	case *event.Cast:
		return script.Table{"id", idValue(e.ID), "skill", e.Skill, "target", idValue(e.Target)}
	case *event.Talk:
		return script.Table{"id", idValue(e.ID), "npc", idValue(e.NPC), "kind", e.Kind}
	case *event.Choice:
		return append(tableOf(tx, &e.Talk), "name", e.Name)
	case *event.Quest:
		return script.Table{"id", idValue(e.ID), "quest", e.Quest, "state", e.State, "step", e.Step}
	case *event.BeforeDeath:
		return script.Table{"id", idValue(e.ID), "killer", textValue(e.Killer)}
	case *event.CorpseCreated:
		return script.Table{"character", float64(e.Corpse.Owner), "name", e.Corpse.Name, "x", e.X, "y", e.Y}
	case *event.BeforeCorpseRemoval:
		return tableOf(tx, (*event.CorpseCreated)(e))
	case *event.BeforeResurrection:
		return script.Table{"id", idValue(e.ID), "way", e.Way.Label()}
	case *event.AfterResurrection:
		return tableOf(tx, (*event.BeforeResurrection)(e))
	}
	return taggedFields(e)
}

// taggedFields returns the fields of an event that have a tag such as `lua:"id"`.
func taggedFields(e event.Event) (t script.Table) {
	for field, value := range reflect.ValueOf(e).Elem().Fields() {
		if name, tagged := field.Tag.Lookup("lua"); tagged {
			t = append(t, name, luaValue(value.Interface()))
		}
	}
	return t
}

func luaValue(value any) any {
	switch value := value.(type) {
	case game.ID:
		return idValue(value)
	case string:
		return textValue(value)
	case []event.Property:
		return propertiesValue(value)
	case game.InstanceID:
		return textValue(string(value))
	case []game.InstanceID:
		values := []any{}
		for _, id := range value {
			values = append(values, string(id))
		}
		return values
	case saved.CharacterID:
		return idValue(game.ID(value))
	case *event.Standing:
		return standingValue(value)
	case []event.Standing:
		return standingValues(value)
	case int64:
		return float64(value)
	case json.RawMessage:
		return script.JSON(value)
	}
	return value
}
