package world

type timerKind uint8

const (
	thinkTimer timerKind = iota // a mob's next thought, loot's expiry, or what next befalls the dead
	regenTimer
	calmTimer
	saveTimer
	entityTimers // the number of kinds above, of which an entity has one each

	respawnTimer = entityTimers
)

// timer is something that a zone does later.
type timer struct {
	at      Time
	order   uint64 // of setting, which breaks ties
	subject uint64 // an entity, or the index of a spawn area
	place   int32  // in the agenda, from 1; 0 while it is not set
	kind    timerKind
}

func (t *timer) isSet() bool { return t.place != 0 }

func (t *timer) due() (Time, uint64) { return t.at, t.order }
func (t *timer) slot() *int32        { return &t.place }

// timers is the timers that are set.
type timers struct {
	agenda[*timer]
	count uint64
}

func (q *timers) set(t *timer, at Time) {
	q.count++
	t.at, t.order = at, q.count
	q.file(t)
}

// schedule sets one of e's timers, in place of any earlier setting.
func (z *Zone) schedule(e *entity, kind timerKind, at Time) {
	t := &e.timers[kind]
	t.kind, t.subject = kind, uint64(e.id)
	z.timers.set(t, at)
}

func (z *Zone) fireTimers() {
	for z.timers.next() <= z.now {
		t := z.timers.agenda[0]
		z.timers.cancel(t)
		if t.kind == respawnTimer {
			z.spawn(int(t.subject))
			continue
		}
		switch e := z.entities.get(EntityID(t.subject)); t.kind {
		case thinkTimer:
			switch {
			case e.mob != nil:
				z.think(e)
			case e.loot != nil:
				z.expireLoot(e)
			default:
				z.moveOn(e)
			}
		case regenTimer:
			z.regenerate(e)
		case calmTimer:
			z.changedStatus(e)
		case saveTimer:
			z.save(e)
		}
	}
}
