package world

func (z *Zone) carryOut(id CharacterID, order Order) {
	switch order := order.(type) {
	case Admit:
		z.admit(order)
	case Lay:
		z.lay(order.Corpse, order.Claimed, "restored")
	case Claim:
		z.claim(id, order.Claimed)
	case Bury:
		z.bury(id, order.Number)
	case Configure:
		z.config.Settings = order.Settings
	case Reload:
		z.reload(order)
	case Exhume:
		z.exhume()
	case HandOver:
		z.doHandOver(order)
	case TakeOver:
		z.doTakeOver(order)
	default:
		if e := z.character(id); e != nil { // or else the order crossed with its departure
			z.carryOutOn(e, order)
		}
	}
}

func (z *Zone) carryOutOn(e *entity, order Order) {
	switch order := order.(type) {
	case Depart:
		z.depart(e)
	case Stay:
		z.stay(e, order.Reason)
	case Evict:
		z.evict(e, order)
	case Operation:
		refusal := z.operate(e, order)
		z.report(e.player.ID, Operated{z.stateOf(e), refusal})
	case Enlist:
		z.enlist(e, order.Party)
	case Rejoin:
		z.rejoin(e, order.ViewRate)
	case Logout:
		z.logOut(e, order.Now)
	case Durable:
		e.player.durable = max(e.player.durable, order.Revision)
		z.changedSelf(e)
	}
}

func (z *Zone) report(id CharacterID, news News) {
	z.out.Reports = append(z.out.Reports, Report{id, news})
}
