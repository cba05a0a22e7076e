package saved

import "github.com/tickhold/tickhold/world/content"

// Progress is how far a character is with one quest.
type Progress struct {
	Quest string `json:"quest"`
	// Step counts from 1, and is 0 unless the quest is under way. Kills is of that step.
	Step  int `json:"step,omitempty"`
	Kills int `json:"kills,omitempty"`
	// Finished is how many times it has been.
	Finished int `json:"finished,omitempty"`
	// Plan is the steps that Step counts in, while the quest is under way.
	Plan *content.Plan `json:"plan,omitempty"`
}

// Progress returns how far c is with a quest.
func (c *Character) Progress(quest string) Progress {
	for _, p := range c.Quests {
		if p.Quest == quest {
			return p
		}
	}
	return Progress{Quest: quest}
}

// Ended returns p with no step under way.
func (p Progress) Ended() Progress { return Progress{Quest: p.Quest, Finished: p.Finished} }

// Status returns what decides whether the quest, and those that follow it, are on offer.
func (p Progress) Status() content.QuestStatus {
	return content.QuestStatus{Active: p.Step > 0, Finished: p.Finished > 0}
}
