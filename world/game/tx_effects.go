package game

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/saved"
)

// MaxPush is the most cells for [Tx.Push].
const MaxPush = content.MaxPush

// Buff is a copy of one that is on an entity.
type Buff struct {
	Skill   string
	Left    time.Duration
	Harmful bool
	// Caster is 0 if there was none, or it is not in this shard.
	Caster ID
}

func checkDuration(lasts time.Duration) error {
	if lasts < 0 || lasts > MaxWait {
		return fmt.Errorf("the time must be from 0 to %v, not %v", MaxWait, lasts)
	}
	return nil
}

// harm returns the target of some harm and the attacker, who may be nil, and starts their fight. It refuses if that
// attacker could not attack the target.
func (r *Registry) harm(id, attacker ID) (e, by *entity.Entity, err error) {
	e, err = r.act(id, isFighter, 0)
	by = r.find(attacker, (*entity.Entity).CanFight)
	if err == nil && by != nil && by != e {
		err = errorOf(r.features.Combat.MayAttack(by, e))
	}
	if err == nil {
		r.features.Effects.Provoke(e, by)
	}
	return e, by, err
}

// AddBuff puts a skill's buff on a character or a mob, for a time or with 0 for its usual one. It does nothing else
// that the skill does. The caster may be 0. A harmful buff is refused if its caster could not attack the target.
func (tx *Tx) AddBuff(id ID, skill string, lasts time.Duration, caster ID) error {
	r := tx.open()
	s, err := r.skillNamed(skill)
	if err = cmp.Or(err, checkDuration(lasts)); err != nil {
		return err
	}
	if s.Buff.Lasts == 0 {
		return fmt.Errorf("the skill %q has no buff", s.Kind)
	}
	e, err := r.act(id, isFighter, 0)
	by, bonus, effects := r.find(caster, (*entity.Entity).CanFight), 0, r.features.Effects
	if !s.Friendly() {
		e, by, err = r.harm(id, caster)
	}
	if err != nil {
		return err
	}
	if by != nil {
		bonus = effects.Bonus(by, s.Buff.Bonus)
	}
	effects.AddBuff(e, s, r.z.Now.Add(cmp.Or(lasts, s.Buff.Lasts)), bonus, effects.SourceOf(by))
	return nil
}

// RemoveBuff ends a skill's buff on a character or a mob, and reports whether it had that.
func (tx *Tx) RemoveBuff(id ID, skill string) (had bool, err error) {
	r := tx.open()
	e, s, err := r.actWithSkill(id, isFighter, skill)
	return err == nil && r.features.Effects.RemoveBuff(e, s), err
}

// Buffs lists those on an entity, in order of skill. [Entity] says whether it is stunned or rooted.
func (tx *Tx) Buffs(id ID) (all []Buff) {
	r := tx.open()
	e, effects := r.read(id), r.features.Effects
	if e == nil {
		return nil
	}
	for _, b := range effects.Buffs(e) {
		if r.z.World.Skill(b.Skill) == nil {
			continue
		}
		buff := Buff{Skill: b.Skill, Left: max(b.Until.Sub(r.z.Now), 0), Harmful: effects.Harmful(b.Spell)}
		if caster := effects.Resolve(b.Source); caster != nil && caster.ID != 0 {
			buff.Caster = r.features.Timers.Alias(caster.ID)
		}
		all = append(all, buff)
	}
	slices.SortFunc(all, func(a, b Buff) int { return strings.Compare(a.Skill, b.Skill) })
	return all
}

// Stun keeps a character or a mob from moving and acting for a time, unless it already is for longer. A time of 0
// ends its stun. The attacker may be 0. It refuses if that attacker could not attack the target.
func (tx *Tx) Stun(id ID, lasts time.Duration, attacker ID) error {
	return tx.open().hold(id, saved.Stun, lasts, attacker)
}

// Root is [Tx.Stun] for moving alone.
func (tx *Tx) Root(id ID, lasts time.Duration, attacker ID) error {
	return tx.open().hold(id, saved.Root, lasts, attacker)
}

func (r *Registry) hold(id ID, hold saved.Hold, lasts time.Duration, attacker ID) error {
	if err := checkDuration(lasts); err != nil {
		return err
	}
	if lasts == 0 {
		attacker = 0 // it is no harm
	}
	e, _, err := r.harm(id, attacker)
	switch {
	case err != nil:
	case lasts == 0:
		r.features.Effects.Release(e, hold)
	default:
		r.features.Effects.Hold(e, hold, lasts)
	}
	return err
}

// Push moves a character or a mob so many cells in a direction, whose length does not matter, and returns how many
// it has gone before a wall or a warp stopped it. The attacker counts as for [Tx.Stun].
func (tx *Tx) Push(id ID, dx, dy, cells float64, attacker ID) (gone float64, err error) {
	r, longer := tx.open(), max(math.Abs(dx), math.Abs(dy))
	if !(cells >= 0 && cells <= MaxPush && longer <= math.MaxFloat64) {
		return 0, fmt.Errorf("a push needs a direction and 0 to %d cells, not %v,%v and %v", MaxPush, dx, dy, cells)
	}
	e, _, err := r.harm(id, attacker)
	if err != nil || longer == 0 {
		return 0, err
	}
	direction := geom.Point{X: geom.Units(dx / longer * MaxPush), Y: geom.Units(dy / longer * MaxPush)}
	return r.features.Effects.Push(e, direction, cells), nil
}
