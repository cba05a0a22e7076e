package world

import "time"

// A change of no value, such as a step or a wound, waits up to saveDelay to be saved,
// which leaves the writer a second of the five that are promised. Such saves fall on
// a beat, because a commit costs far more than a row.
const (
	saveDelay      = 4 * time.Second
	saveRate  Rate = 2
)

// save puts a character in this step's batch.
func (z *Zone) save(e *entity) {
	if !e.player.unsaved {
		e.player.unsaved = true
		z.unsaved = append(z.unsaved, e)
	}
}

func (z *Zone) saveSoon(e *entity) {
	if e.player != nil && !e.timers[saveTimer].isSet() {
		z.schedule(e, saveTimer, saveRate.Time(saveRate.Beat(z.now.Add(saveDelay))))
	}
}

func (z *Zone) copySaves() {
	for _, e := range z.unsaved {
		if !e.gone {
			z.snapshot(e)
		}
	}
	z.unsaved = emptied(z.unsaved)
}

// snapshot adds a character's next revision to the step's batch, and returns it.
func (z *Zone) snapshot(e *entity) Character {
	p := e.player
	p.unsaved = false
	p.Revision++
	z.out.Saves = append(z.out.Saves, z.stateOf(e))
	z.changedSelf(e)
	if z.timers.cancel(&e.timers[saveTimer]); e.moving() {
		z.saveSoon(e)
	}
	return p.Character
}

// stateOf returns a character as it is now.
func (z *Zone) stateOf(e *entity) Character {
	p := e.player
	p.Map, p.Shard, p.Position, p.Facing = z.area.Name, z.config.Shard, e.position, e.facing
	p.Life, p.Health, p.Level, p.NextBlow, p.CalmAt = e.life, e.health, e.level, e.nextBlow, 0
	p.Origin, p.Buffs = z.area.Origin, e.buffs.spells()
	p.ForgetFormerPlace()
	if calm := &e.timers[calmTimer]; calm.isSet() {
		p.CalmAt = calm.at
	}
	return p.Character
}
