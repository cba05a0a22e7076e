package event

// Topic implements [Event].
func (e Command) Topic() Topic { return Topic{"command", e.Name, HasSubject | Refusable} }

// Topic implements [Event].
func (e Message) Topic() Topic { return Topic{"message", e.Name, HasSubject | Refusable} }

// Topic implements [Event].
func (e Use) Topic() Topic { return Topic{"use", e.Item, HasSubject | HasAnswer | Refusable} }

// Topic implements [Event].
func (e Talk) Topic() Topic { return Topic{"talk", e.Kind, HasSubject | HasAnswer | Refusable} }

// Topic implements [Event].
func (e Choice) Topic() Topic { return Topic{"choice", e.Name, HasSubject | HasAnswer | Refusable} }

// Topic implements [Event].
func (e Think) Topic() Topic { return Topic{"think", e.Kind, HasSubject | HasAnswer} }

// Topic implements [Event].
func (Blow) Topic() Topic { return Topic{Name: "blow", Traits: HasAnswer} }

// Topic implements [Event].
func (Leave) Topic() Topic { return Topic{Name: "leave"} }

// Topic implements [Event].
func (BeforeDeath) Topic() Topic { return Topic{Name: "before_death", Traits: HasAnswer} }

// Topic implements [Event].
func (CorpseCreated) Topic() Topic { return Topic{Name: "corpse_created", Traits: HasAnswer} }

// Topic implements [Event].
func (BeforeCorpseRemoval) Topic() Topic {
	return Topic{Name: "before_corpse_removal", Traits: HasAnswer}
}

// Topic implements [Event].
func (BeforeResurrection) Topic() Topic { return Topic{Name: "before_resurrection", Traits: Refusable} }

// Topic implements [Event].
func (Start) Topic() Topic { return Topic{Name: "start"} }

// Topic implements [Event].
func (Enter) Topic() Topic { return Topic{Name: "enter"} }

// Topic implements [Event].
func (e Region) Topic() Topic { return Topic{"region", e.Name, HasSubject} }

// Topic implements [Event].
func (e Timer) Topic() Topic { return Topic{"timer", e.Name, HasSubject} }

// Topic implements [Event].
func (e Damage) Topic() Topic { return Topic{"damage", e.Kind, HasSubject} }

// Topic implements [Event].
func (e Kill) Topic() Topic { return Topic{"kill", e.Kind, HasSubject} }

// Topic implements [Event].
func (e Cast) Topic() Topic { return Topic{"cast", e.Skill, HasSubject} }

// Topic implements [Event].
func (e Quest) Topic() Topic { return Topic{"quest", e.Quest, HasSubject} }

// Topic implements [Event].
func (AfterResurrection) Topic() Topic { return Topic{Name: "after_resurrection"} }
