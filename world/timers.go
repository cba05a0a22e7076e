package world

type timerKind uint8

const (
	thinkTimer timerKind = iota // a mob's next thought, loot's expiry, or what next befalls the dead
	regenTimer
	calmTimer
	saveTimer
	entityTimers // the number of kinds above, of which an entity has one each

	respawnTimer = entityTimers
	scriptTimer  = entityTimers + 1
	buffTimer    = entityTimers + 2
	vitalsTimer  = entityTimers + 3
)

// timer is something that a zone does later.
type timer struct {
	at      Time
	order   uint64 // of setting, which breaks ties
	subject uint64 // an entity, the index of a spawn area, or the id of a script's timer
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
		z.fire(t)
		z.tellScripts()
	}
}

func (z *Zone) fire(t *timer) {
	subject := func() *entity { return z.entities.get(EntityID(t.subject)) }
	switch t.kind {
	case respawnTimer:
		z.spawn(int(t.subject))
	case scriptTimer:
		z.ring(t)
	case thinkTimer:
		switch e := subject(); {
		case e.mob != nil:
			z.think(e)
		case e.loot != nil:
			z.expireLoot(e)
		default:
			z.moveOn(e)
		}
	case buffTimer:
		z.pulse(subject())
	case vitalsTimer:
		z.reportVitals(subject())
	case regenTimer:
		z.regenerate(subject())
	case calmTimer:
		z.changedStatus(subject())
	case saveTimer:
		z.save(subject())
	}
}
