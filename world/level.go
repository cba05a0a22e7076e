package world

// setLevel gives a character the stats of a level, with what it wears, its buffs and its state of life.
func (z *Zone) setLevel(e *entity, level int) {
	rules := &z.world.Player
	e.level, e.stats = level, rules.Stats
	e.stats.Health += (level - 1) * rules.HealthPerLevel
	e.stats.MinDamage += (level - 1) * rules.DamagePerLevel
	e.stats.MaxDamage += (level - 1) * rules.DamagePerLevel
	z.addWorn(e)
	if z.addBuffed(e); e.life.Ghostly() {
		e.stats.Speed = z.world.Death.GhostSpeed
	}
}

// reward gives a character experience. A new level heals it.
func (z *Zone) reward(e *entity, experience int) {
	e.player.Experience += int64(experience)
	for e.level < z.world.Player.MaxLevel && e.player.Experience >= z.world.Player.ExperienceFor(e.level+1) {
		z.setLevel(e, e.level+1)
		z.changedStatus(e)
		if z.changedJournal(e); e.alive() {
			z.setHealth(e, e.stats.Health)
		}
		z.changedVigour(e)
		z.reportVitals(e)
	}
	z.save(e)
}
