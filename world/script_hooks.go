package world

import (
	"time"

	"github.com/tickhold/tickhold/world/internal/script"
)

// maxHold is far beyond any pin timeout.
const maxHold = 720 * time.Hour

// scriptHooks passes a zone's [Hooks] on to its scripts.
type scriptHooks struct{ *Zone }

func (z scriptHooks) BeforeDeath(event DeathEvent) (fate Fate) {
	var killer any
	if event.Killer != "" {
		killer = event.Killer
	}
	z.consult(z.world.Scripts.For(script.BeforeDeath, ""), script.Table{"id", idValue(z.characters[event.Character.ID]), "killer", killer}, func(answer any) string {
		switch answer {
		case "spare":
			fate = Spare
		case "haunt":
			fate = Haunt
		default:
			return `"spare" or "haunt"`
		}
		return ""
	})
	return fate
}

func (z scriptHooks) CorpseCreated(event CorpseEvent) time.Duration {
	return z.hold(script.CorpseCreated, event.Corpse)
}

func (z scriptHooks) BeforeCorpseRemoval(event CorpseEvent) time.Duration {
	return z.hold(script.BeforeCorpseRemoval, event.Corpse)
}

func (z scriptHooks) hold(event script.Event, c Corpse) (hold time.Duration) {
	if handlers := z.world.Scripts.For(event, ""); len(handlers) > 0 {
		x, y := z.area.Coordinates(c.Position.Cell())
		z.consult(handlers, script.Table{"character", float64(c.Owner), "name", c.Name, "x", x, "y", y}, func(answer any) (wanted string) {
			hold, wanted = seconds(answer, 0, maxHold)
			return wanted
		})
	}
	return hold
}

func (z scriptHooks) BeforeResurrection(event ResurrectionEvent) bool {
	allow := true
	z.consult(z.world.Scripts.For(script.BeforeResurrection, ""), z.describe(event), func(answer any) string {
		if answer != true && answer != false {
			return "false"
		}
		allow = answer == true
		return ""
	})
	return allow
}

func (z scriptHooks) AfterResurrection(event ResurrectionEvent) {
	z.notify(script.AfterResurrection, "", func() script.Table { return z.describe(event) })
}

func (z scriptHooks) describe(event ResurrectionEvent) script.Table {
	return script.Table{"id", idValue(z.characters[event.Character.ID]), "way", event.Way.Label()}
}
