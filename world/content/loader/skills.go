package loader

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/formula"
)

const (
	maxSkillDescription = 200
	// maxSkillbook, in bytes, leaves room in a frame for the quickbar.
	maxSkillbook = proto.MaxServerFrame - 2048
)

func (r kindReader) readSkills() {
	readKinds(r, "skill", r.manifest.Skills, func(kind string, s *content.Skill, at locator) {
		r.names.noteOldNames("skill", kind, s.Was, at("was"))
		s.Kind, s.Name, s.MaxDamage = content.Key(kind), cmp.Or(s.Name, kind), cmp.Or(s.MaxDamage, s.MinDamage)
		r.report.checkStats(content.Stats{MinDamage: s.MinDamage, MaxDamage: s.MaxDamage}, at(), kind)
		r.report.checkLength(s.Description, maxSkillDescription, at("description"))
		r.report.checkLength(s.Projectile.Look, maxKindSize, at("projectile", "look"))
		r.checkRequirements(&s.Requires, at)
		r.checkModifiers(&s.Buff.Modifiers, at, "buff")
		r.checkUses(s, at)
		r.checkSkill(kind, s, at)
		r.compileBonuses(s, at)
		s.Level = max(s.Level, s.Requires.Level)
		s.Requires.Level = s.Level
		r.world.Skills, r.names.sources[s] = append(r.world.Skills, s), at
	})
	slices.SortStableFunc(r.world.Skills, func(a, b *content.Skill) int { return a.Level - b.Level })
	r.checkSkillbookSize()
}

func (r kindReader) checkSkill(kind string, s *content.Skill, at locator) {
	hurts := s.MaxDamage+s.Buff.Hurts > 0 || s.DamagePlus+s.Buff.HurtsPlus != ""
	heals := s.Heals+s.Buff.Heals > 0 || s.HealsPlus+s.Buff.HealsPlus != ""
	switch {
	case len(r.world.Skills) == content.MaxSkills:
		r.report.add(Error, at(), "%s: a world has at most %d skills", kind, content.MaxSkills)
	case len(s.Name) > maxKindSize:
		r.report.add(Error, at("name"), "a skill's name has at most %d bytes", maxKindSize)
	case s.Friendly() && hurts:
		r.report.add(Error, at(), `%s: a skill with affects = "friends" cannot hurt`, kind)
	case s.Friendly() && (s.Stun+s.Root > 0 || s.Push != 0 || s.Flies()):
		r.report.add(Error, at(), `%s: stun, root, push and projectile need affects = "enemies"`, kind)
	case !s.Friendly() && heals:
		r.report.add(Error, at(), `%s: a skill that heals needs affects = "friends"`, kind)
	case s.Flies() && s.Range == 0:
		r.report.add(Error, at("projectile"), "%s: a projectile needs a range, which is how far it flies", kind)
	case !s.Friendly() && s.Range+s.Radius == 0:
		r.report.add(Error, at(), `%s: a skill for enemies needs a range or a radius; `+
			`for one that is cast on oneself, write affects = "friends"`, kind)
	case s.Taught: // it may be only for mobs
	case s.Level > r.world.Player.MaxLevel || !r.mayAfford(s):
		r.report.add(Warning, at(), "%s: no character will ever have the level or the mana to cast it", kind)
	case s.Stun >= s.Cooldown+s.CastTime:
		r.report.add(Warning, at("stun"), "%s: its stun (%v) lasts until it can be cast again, so its target may "+
			"never act; give it a longer cooldown", kind, s.Stun)
	}
}

// mayAfford reports whether a character could have the mana for a skill. In a world with stats or classes of its own,
// those may give any amount.
func (r kindReader) mayAfford(s *content.Skill) bool {
	player, mana := &r.world.Player, r.world.Stats.All[content.Mana]
	modified := len(r.world.Classes)+len(r.world.Stats.Declared()) > 0 || mana.Plus+mana.Times != ""
	return modified || s.Cost <= player.Mana+(player.MaxLevel-1)*player.ManaPerLevel
}

func (r kindReader) checkUses(s *content.Skill, at locator) {
	for i := range s.Uses {
		share, at := &s.Uses[i], at("uses", strconv.Itoa(i+1), "item")
		r.names.checkReference("item", &share.Item, at)
		if slices.ContainsFunc(s.Uses[:i], func(other content.Share) bool { return other.Item == share.Item }) {
			r.report.add(Error, at, "%s uses %q twice; give it one entry with a count", s.Kind, share.Item)
		}
	}
}

// compileBonuses compiles the formulas that suit a skill's side. checkSkill reports any others.
func (r kindReader) compileBonuses(s *content.Skill, at locator) {
	compile := func(text string, path ...string) formula.Formula {
		if strings.TrimSpace(text) == "" {
			return nil
		}
		compiled, err := formula.Parse(text, r.statVariable)
		if err != nil && !r.report.unread["stat"] {
			r.report.add(Error, at(path...), "%s: %s = %q: %v", s.Kind, strings.Join(path, "."), text, err)
		}
		return compiled
	}
	if s.Friendly() {
		s.Bonus, s.Buff.Bonus = compile(s.HealsPlus, "heals_plus"), compile(s.Buff.HealsPlus, "buff", "heals_plus")
	} else {
		s.Bonus, s.Buff.Bonus = compile(s.DamagePlus, "damage_plus"), compile(s.Buff.HurtsPlus, "buff", "hurts_plus")
	}
}

// statVariable is the [formula.Resolver] of the world's stats and the level.
func (r kindReader) statVariable(name string) (int, error) {
	id, found := r.world.Stats.Find(name)
	switch {
	case name == "level":
		return len(r.world.Stats.All), nil
	case !found:
		return 0, fmt.Errorf("there is no stat %q%s", name, r.names.suggest(name, r.names.kinds["stat"]))
	}
	return int(id), nil
}

func (r kindReader) checkSkillbookSize() {
	if r.report.failed() { // a skill may require a class that does not exist
		return
	}
	size := 0
	for _, s := range r.world.Skills {
		m := s.Message(r.world)
		m.Locked = true
		size += protobuf.Size(&proto.Skillbook{Skills: []*proto.Skill{m}})
		if size > maxSkillbook {
			r.report.add(Error, r.names.sources[s](), "%s: with this one, the skills take over %d bytes to send to a "+
				"client; shorten some descriptions", s.Kind, maxSkillbook)
			return
		}
	}
}
