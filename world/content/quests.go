package content

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/world/nav"
)

// Quest is some steps, which end in a conversation and a reward.
type Quest struct {
	Formerly
	// Kind is the [Key] of its table.
	Kind string
	Name string `toml:"name"`
	// Giver offers it to a character of this Level that has finished all of After. With no
	// giver, only a script begins it.
	Giver      string   `toml:"giver"`
	Level      int      `toml:"level" range:"1,1000"`
	After      []string `toml:"after"`
	Repeatable bool     `toml:"repeatable"`
	// Offer is what the giver says of it, to which one answers Accept or Decline. Thanks is
	// what is said at its end.
	Accept     string  `toml:"accept"`
	Decline    string  `toml:"decline"`
	Offer      string  `toml:"offer"`
	Thanks     string  `toml:"thanks"`
	Steps      []Step  `toml:"steps,required"`
	Experience int     `toml:"experience" range:"0,1000000000"`
	Rewards    []Share `toml:"rewards"`

	// Source is the giver.
	Source Target
	// Plan describes Steps for saves.
	Plan *Plan
	// Return ends the quest for a character that, because of an edit, has done the last step before others.
	Return Step
}

// SetDefaults gives the answers their words.
func (q *Quest) SetDefaults() { q.Accept, q.Decline = "Accept", "Not now" }

// Step is to Kill mobs, to Collect items and bring them To an NPC, or to Talk to one.
// With none of those, a script says when it is done.
type Step struct {
	Kill    string `toml:"kill"`
	Collect string `toml:"collect"`
	To      string `toml:"to"`
	Talk    string `toml:"talk"`
	Count   int    `toml:"count" range:"1,1000000"`
	// Text is for the journal, and Says is the NPC's answer.
	Text string   `toml:"text"`
	Says string   `toml:"says"`
	At   location `toml:"at"`

	// Once the world is loaded, Talk is set for every step that ends at an NPC, and Listener
	// is that NPC. Quarry is the mob to kill, or where the item is to be had.
	Quarry, Listener Target
}

// SetDefaults makes a step for one of a thing.
func (s *Step) SetDefaults() { s.Count = 1 }

// Target is a mob or an NPC to look for. Either part may be missing.
type Target struct {
	Name  string
	Place *nav.Place
}

// Quest returns the quest of a kind, or nil.
func (w *World) Quest(kind string) *Quest {
	at, found := slices.BinarySearchFunc(w.Quests, kind, func(q *Quest, kind string) int { return strings.Compare(q.Kind, kind) })
	if !found {
		return nil
	}
	return w.Quests[at]
}

func (l *loader) readQuests() {
	readKinds(l, "quest", l.manifest.Quests, func(kind string, q *Quest, at locator) {
		q.Kind, q.Name = Key(kind), cmp.Or(q.Name, kind)
		l.limit(q.Name, maxKindSize, at("name"))
		l.limit(q.Accept, MaxLine, at("accept"))
		l.limit(q.Decline, MaxLine, at("decline"))
		l.limit(q.Offer, MaxSpeech, at("offer"))
		l.limit(q.Thanks, MaxSpeech, at("thanks"))
		l.world.Quests, l.sources[q] = append(l.world.Quests, q), at
	})
	slices.SortFunc(l.world.Quests, func(a, b *Quest) int { return strings.Compare(a.Kind, b.Kind) })
}

func (l *loader) linkQuests() {
	l.targets = l.findTargets()
	for _, q := range l.world.Quests {
		at, texts := l.sources[q], q.writtenTexts()
		if q.Giver != "" {
			q.Source = l.npcTarget(&q.Giver, at("giver"))
		}
		for i := range q.After {
			l.refer("quest", &q.After[i], at("after"))
		}
		for i := range q.Rewards {
			l.refer("item", &q.Rewards[i].Item, at("rewards", strconv.Itoa(i+1), "item"))
		}
		for i := range q.Steps {
			l.linkStep(q, &q.Steps[i], func(path ...string) source { return at(append([]string{"steps", strconv.Itoa(i + 1)}, path...)...) })
		}
		if n := len(q.Steps); n > 0 && q.Steps[n-1].Talk != "" {
			q.markSteps(texts)
			continue
		}
		if q.Giver == "" {
			l.report.add(Error, at("steps"), "%s has no giver to return to, so its last step must be to talk or to collect", q.Kind)
		}
		q.Steps = append(q.Steps, Step{Talk: q.Giver, Count: 1, Text: "Return to " + q.Source.Name, Listener: q.Source})
		q.markSteps(texts)
	}
	l.world.indexOffers()
	inCycle := l.world.questsInCycles()
	for _, q := range l.world.Quests {
		if inCycle[q] {
			l.report.add(Error, l.sources[q]("after"), "%s comes after itself, so it can never begin", q.Kind)
		}
	}
}

func (l *loader) linkStep(q *Quest, s *Step, at locator) {
	l.limit(s.Text, MaxLine, at("text"))
	l.limit(s.Says, MaxSpeech, at("says"))
	switch goals := min(len(s.Kill), 1) + min(len(s.Collect), 1) + min(len(s.Talk), 1); {
	case goals > 1:
		l.report.add(Error, at("kill"), "a step has only one of kill, collect and talk; make it two steps")
	case s.To != "" && s.Collect == "":
		l.report.add(Error, at("to"), "only a step that collects has someone to bring it to")
	case s.Kill != "":
		l.refer("mob", &s.Kill, at("kill"))
		s.Quarry = l.targets.mobs[s.Kill]
		s.Text = cmp.Or(s.Text, clipped("Kill "+s.Quarry.Name, MaxLine))
	case s.Collect != "":
		l.linkCollection(q, s, at)
	case s.Talk != "":
		s.Listener = l.npcTarget(&s.Talk, at("talk"))
		s.Text = cmp.Or(s.Text, "Talk to "+s.Listener.Name)
	case s.Text == "":
		l.report.add(Error, at("count"), "a step needs kill, collect or talk, or a text if a script ends it")
	}
	if s.At.Map == "" {
		return
	}
	if place, ok := l.require(s.At, at("at"), "the step"); ok {
		s.Quarry.Place = &place
	}
}

func (l *loader) linkCollection(q *Quest, s *Step, at locator) {
	l.refer("item", &s.Collect, at("collect"))
	if s.Talk, s.Listener = q.Giver, q.Source; s.To != "" {
		s.Listener = l.npcTarget(&s.To, at("to"))
		s.Talk = s.To
	} else if q.Giver == "" {
		l.report.add(Error, at("collect"), `%s has no giver, so the step needs "to"`, q.Kind)
	}
	s.Quarry = l.targets.items[s.Collect]
	name := s.Collect
	if item := l.world.Item(s.Collect); item != nil {
		name = item.Name
	}
	s.Text = cmp.Or(s.Text, "Bring "+name+" to "+s.Listener.Name)
}

func (l *loader) npcTarget(kind *string, at source) Target {
	if l.refer("npc", kind, at); l.world.NPCs[*kind] == nil {
		return Target{}
	}
	return Target{l.world.NPCs[*kind].Name, l.world.NPCs[*kind].place}
}
