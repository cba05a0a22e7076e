package event

// BeforeCast comes when a cast of a skill, which is its subject, is about to begin, and again before one that takes
// time ends. A refusal cancels it at no cost. Target is 0 for a projectile that is sent in a direction.
type BeforeCast struct {
	ID     ID     `lua:"id"`
	Target ID     `lua:"target"`
	Skill  string `lua:"skill"`
}

// Topic implements [Event].
func (e BeforeCast) Topic() Topic { return Topic{"before_cast", e.Skill, HasSubject | Refusable} }

// SkillHit comes for each whom a skill, which is its subject, has affected. Caster is 0 if that has left while its
// projectile flew.
type SkillHit struct {
	Caster ID     `lua:"caster"`
	Target ID     `lua:"target"`
	Skill  string `lua:"skill"`
}

// Topic implements [Event].
func (e SkillHit) Topic() Topic { return Topic{"skill_hit", e.Skill, HasSubject} }
