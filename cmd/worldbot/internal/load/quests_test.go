package load

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/proto"
)

func TestQuestsAreFollowedThroughTheJournal(t *testing.T) {
	cave := &proto.Place{Map: "cave"}
	lead := &proto.Task{Quest: "rats", Goal: proto.Task_TALK, Target: "Baker"}
	rats := &proto.Task{Quest: "rats", Text: "Kill rats", Goal: proto.Task_KILL, Target: "Rat", Need: 2, Place: cave}
	oneRat := &proto.Task{Quest: "rats", Text: "Kill rats", Goal: proto.Task_KILL, Target: "Rat", Need: 2, Have: 1}
	old := &proto.Task{Quest: "old", Text: "Pray"}
	journal := func(finished uint32, tasks ...*proto.Task) bot.Note {
		j := &proto.Journal{Tasks: tasks, Leads: []*proto.Task{lead}, Finished: finished}
		return bot.Note{Kind: bot.Journaled, Journal: j}
	}
	noPath := bot.Note{Kind: bot.Questing, Task: rats, Detail: "had no way", Failed: true}
	type quests = map[string]Quest
	for name, test := range map[string]struct {
		notes []bot.Note
		want  quests
	}{
		"on the way to the giver": {
			[]bot.Note{journal(0), {Kind: bot.Questing, Task: lead}},
			quests{"rats": {Steps: []QuestStep{{Step: "get it from Baker", Bots: 1}}}},
		},
		"one from an earlier run is not a start": {
			[]bot.Note{journal(5, old), journal(5, old, rats), journal(7)},
			quests{"rats": {Started: 1, Finished: 1}, "old": {Finished: 1}},
		},
		"one that is given up is not a finish": {
			[]bot.Note{journal(0), journal(0, rats), journal(0)},
			quests{"rats": {Started: 1}},
		},
		"trying again leaves it stuck": {
			[]bot.Note{journal(0, rats), noPath, journal(0, rats), {Kind: bot.Questing, Task: rats}},
			quests{"rats": {Stuck: 1, Steps: []QuestStep{{"kill 2 Rat", "cave", 1, "had no way", true, 0}}}},
		},
		"getting further does not": {
			[]bot.Note{journal(0, rats), noPath, journal(0, oneRat)},
			quests{"rats": {Steps: []QuestStep{{Step: "kill 2 Rat", Bots: 1}}}},
		},
	} {
		got := reportOf(t, nil, test.notes...)
		if diff := cmp.Diff(test.want, got.QuestsByName, cmpopts.IgnoreFields(QuestStep{}, "Seconds")); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if got.Quests != got.AllQuests().Finished {
			t.Errorf("%s: %d are finished in all", name, got.Quests)
		}
	}
}
