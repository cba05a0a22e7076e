package game

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
)

// Progress is how far a character is with a quest.
type Progress struct {
	// Step counts from 1, and is 0 unless the quest is under way.
	Step int
	// Finished is how many times it has been.
	Finished int
}

func (r *Registry) questOf(id ID, quest string) (*entity.Entity, *content.Quest, error) {
	e, q := r.find(id, isCharacter), r.z.World.Quest(content.Key(quest))
	switch {
	case q == nil:
		kindOf := func(q *content.Quest) string { return q.Kind }
		return nil, nil, unknown("quest", content.Key(quest), r.z.World.Quests, kindOf)
	case e == nil:
		return nil, nil, ErrGone
	}
	return e, q, nil
}

// Quest returns a character's progress.
func (tx *Tx) Quest(id ID, quest string) (Progress, error) {
	e, q, err := tx.open().questOf(id, quest)
	if err != nil {
		return Progress{}, err
	}
	task, _ := tx.registry.features.Quests.Task(e, q.Kind)
	return Progress{task.Progress.Step, e.Player.Progress(q.Kind).Finished}, nil
}

// Begin begins a quest, whatever its level and the quests that it comes after.
func (tx *Tx) Begin(id ID, quest string) error {
	e, q, err := tx.open().questOf(id, quest)
	if err != nil {
		return err
	}
	return errorOf(tx.registry.features.Quests.Begin(e, q))
}

// Advance ends the present step of a quest, unless that is one which ends at an NPC.
func (tx *Tx) Advance(id ID, quest string) error {
	e, q, err := tx.open().questOf(id, quest)
	if err != nil {
		return err
	}
	quests := tx.registry.features.Quests
	task, active := quests.Task(e, q.Kind)
	if !active || task.Step.Talk != "" {
		return Refusal(proto.Reason_INVALID)
	}
	quests.Advance(e, task)
	return nil
}
