package luagame

import (
	"time"

	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/internal/script"
)

// castCost, in instructions, is charged for a cast, which may search an area and affect a crowd.
const castCost = 5 * actionCost

var skillFunctions = map[string]function{
	"knows":    knows,
	"learn":    func(c call) results { return c.act(c.tx.Learn(c.id(1), c.name(2))) },
	"forget":   func(c call) results { return c.act(c.tx.Forget(c.id(1), c.name(2))) },
	"cast":     cast,
	"cast_at":  castAt,
	"add_mana": addMana,

	"add_buff":    addBuff,
	"remove_buff": removeBuff,
	"buffs":       buffs,
	"stun":        func(c call) results { return c.act(c.tx.Stun(c.id(1), c.seconds(2), c.optionalID(3))) },
	"root":        func(c call) results { return c.act(c.tx.Root(c.id(1), c.seconds(2), c.optionalID(3))) },
	"push":        push,
}

func (c call) seconds(i int) time.Duration {
	return time.Duration(c.args.Number(i, 0, game.MaxWait.Seconds()) * float64(time.Second))
}

func knows(c call) results {
	known, err := c.tx.Knows(c.id(1), c.name(2))
	return c.valueOr(known, err)
}

func cast(c call) results {
	c.args.Charge(castCost)
	return c.outcome(c.tx.Cast(c.id(1), c.name(2), c.optionalID(3), game.Payment(c.args.IsTrue(4))))
}

func castAt(c call) results {
	c.args.Charge(castCost)
	return c.outcome(c.tx.CastAt(c.id(1), c.name(2), c.coordinate(3), c.coordinate(4), game.Payment(c.args.IsTrue(5))))
}

func addMana(c call) results {
	return c.act(c.tx.AddMana(c.id(1), int(c.args.Whole(2, -game.MaxAmount, game.MaxAmount))))
}

func addBuff(c call) results {
	var lasts time.Duration
	if c.args.Has(3) {
		lasts = c.seconds(3)
	}
	return c.act(c.tx.AddBuff(c.id(1), c.name(2), lasts, c.optionalID(4)))
}

func removeBuff(c call) results {
	had, err := c.tx.RemoveBuff(c.id(1), c.name(2))
	c.act(err)
	return results{had}
}

func buffs(c call) results {
	all := script.Table{}
	for _, b := range c.tx.Buffs(c.id(1)) {
		buff := script.Table{"seconds", b.Left.Seconds(), "harmful", b.Harmful, "caster", idValue(b.Caster)}
		all = append(all, b.Skill, buff)
	}
	return results{all}
}

func push(c call) results {
	const far = 1 << 30
	dx, dy, cells := c.args.Number(2, -far, far), c.args.Number(3, -far, far), c.args.Number(4, 0, game.MaxPush)
	gone, err := c.tx.Push(c.id(1), dx, dy, cells, c.optionalID(5))
	c.args.Charge(actionCost)
	return c.valueOr(gone, err)
}
