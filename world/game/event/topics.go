package event

// Topic implements [Event].
func (e Command) Topic() Topic { return Topic{"command", e.Name} }

// Topic implements [Event].
func (e Message) Topic() Topic { return Topic{"message", e.Name} }

// Topic implements [Event].
func (e Use) Topic() Topic { return Topic{"use", e.Item} }

// Topic implements [Event].
func (e Talk) Topic() Topic { return Topic{"talk", e.Kind} }

// Topic implements [Event].
func (e Choice) Topic() Topic { return Topic{"choice", e.Name} }

// Topic implements [Event].
func (e Think) Topic() Topic { return Topic{"think", e.Kind} }

// Topic implements [Event].
func (Blow) Topic() Topic { return Topic{Name: "blow"} }

// Topic implements [Event].
func (Leave) Topic() Topic { return Topic{Name: "leave"} }

// Topic implements [Event].
func (BeforeDeath) Topic() Topic { return Topic{Name: "before_death"} }

// Topic implements [Event].
func (CorpseCreated) Topic() Topic { return Topic{Name: "corpse_created"} }

// Topic implements [Event].
func (BeforeCorpseRemoval) Topic() Topic { return Topic{Name: "before_corpse_removal"} }

// Topic implements [Event].
func (BeforeResurrection) Topic() Topic { return Topic{Name: "before_resurrection"} }

// Topic implements [Event].
func (Start) Topic() Topic { return Topic{Name: "start"} }

// Topic implements [Event].
func (Enter) Topic() Topic { return Topic{Name: "enter"} }

// Topic implements [Event].
func (e Region) Topic() Topic { return Topic{"region", e.Name} }

// Topic implements [Event].
func (e Timer) Topic() Topic { return Topic{"timer", e.Name} }

// Topic implements [Event].
func (e Damage) Topic() Topic { return Topic{"damage", e.Kind} }

// Topic implements [Event].
func (e Kill) Topic() Topic { return Topic{"kill", e.Kind} }

// Topic implements [Event].
func (e Cast) Topic() Topic { return Topic{"cast", e.Skill} }

// Topic implements [Event].
func (e Quest) Topic() Topic { return Topic{"quest", e.Quest} }

// Topic implements [Event].
func (AfterResurrection) Topic() Topic { return Topic{Name: "after_resurrection"} }
