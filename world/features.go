package world

import (
	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/internal/luagame"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/activity"
	"github.com/tickhold/tickhold/world/internal/rules/chat"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/internal/rules/containers"
	"github.com/tickhold/tickhold/world/internal/rules/corpses"
	"github.com/tickhold/tickhold/world/internal/rules/credit"
	"github.com/tickhold/tickhold/world/internal/rules/death"
	"github.com/tickhold/tickhold/world/internal/rules/drain"
	"github.com/tickhold/tickhold/world/internal/rules/edits"
	"github.com/tickhold/tickhold/world/internal/rules/effects"
	"github.com/tickhold/tickhold/world/internal/rules/gear"
	"github.com/tickhold/tickhold/world/internal/rules/handoff"
	"github.com/tickhold/tickhold/world/internal/rules/holdings"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/rules/leaderboards"
	"github.com/tickhold/tickhold/world/internal/rules/loot"
	"github.com/tickhold/tickhold/world/internal/rules/mail"
	"github.com/tickhold/tickhold/world/internal/rules/market"
	"github.com/tickhold/tickhold/world/internal/rules/mobs"
	"github.com/tickhold/tickhold/world/internal/rules/npcs"
	"github.com/tickhold/tickhold/world/internal/rules/objects"
	"github.com/tickhold/tickhold/world/internal/rules/operator"
	"github.com/tickhold/tickhold/world/internal/rules/outside"
	"github.com/tickhold/tickhold/world/internal/rules/party"
	"github.com/tickhold/tickhold/world/internal/rules/pets"
	"github.com/tickhold/tickhold/world/internal/rules/protection"
	"github.com/tickhold/tickhold/world/internal/rules/quests"
	"github.com/tickhold/tickhold/world/internal/rules/realm"
	"github.com/tickhold/tickhold/world/internal/rules/recipes"
	"github.com/tickhold/tickhold/world/internal/rules/skills"
	"github.com/tickhold/tickhold/world/internal/rules/sprites"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/internal/rules/threat"
	"github.com/tickhold/tickhold/world/internal/rules/timers"
	"github.com/tickhold/tickhold/world/internal/rules/trade"
	"github.com/tickhold/tickhold/world/internal/rules/traits"
	"github.com/tickhold/tickhold/world/internal/rules/travel"
)

// features is those that the step or an inspection calls.
type features struct {
	combat  *combat.Rules
	loot    *loot.Rules
	corpses *corpses.Rules
	death   *death.Rules
	timers  *timers.Rules
	drain   *drain.Rules
}

// addFeatures adds the rules to a zone. Each may call only those before it, and gets an event after they have.
func addFeatures(z *rules.Zone, config Config) features {
	stats := stats.New(z)
	combat := combat.New(z, stats)
	activity := activity.New(z, combat)
	threat := threat.New(z, combat)
	travel := travel.New(z)
	party.New(z, stats)
	credit := credit.New(z, stats, combat, threat)
	chat := chat.New(z)
	items := items.New(z, stats)
	gear.Register(z, stats, combat, items)
	traits := traits.New(z, stats, items)
	loot := loot.New(z, items, credit)
	quests := quests.New(z, stats, items, credit)
	effects := effects.New(z, stats, combat)
	skills := skills.New(z, stats, combat, activity, traits, items, effects)
	trade.Register(z, items, chat)
	mobs := mobs.New(z, stats, combat, threat)
	pets := pets.New(z, stats, combat, threat, mobs, effects)
	protection.Register(z, combat)
	objects := objects.New(z, stats, items, activity)
	recipes := recipes.New(z, stats, items, activity, objects)
	containers := containers.New(z, items)
	npcs := npcs.New(z, items, quests)
	sprites.Register(z, items, traits)
	corpses := corpses.New(z)
	death := death.New(z, stats, combat, travel, corpses)
	timers := timers.New(z, config.Seed)
	realm := realm.New(z)
	leaderboards.Register(z, realm)
	holdings := holdings.New(z, items, realm)
	mail.Register(z, chat, realm, holdings)
	market.Register(z, realm, holdings)
	edits := edits.New(z, stats, travel, items, quests)
	drain := drain.New(z, loot, timers)
	outside.Register(z, realm, items)
	operator.Register(z, combat, travel, chat, items, mobs, death)
	handoff.Register(z, stats, combat, travel, death, edits, timers)

	registry, withTx := game.NewRegistry(z, game.Features{
		Realm: realm,
		Stats: stats, Combat: combat, Travel: travel, Items: items, Chat: chat, Quests: quests, Skills: skills,
		Mobs: mobs, Timers: timers, Threat: threat, Traits: traits, Pets: pets, Activity: activity, Loot: loot,
		Objects: objects, NPCs: npcs, Recipes: recipes, Containers: containers, Effects: effects,
	})
	for _, hooks := range config.Extensions.Hooks {
		addHooks(z, registry, death, hooks)
	}
	for _, add := range config.Extensions.Features {
		add(registry)
	}
	luagame.Register(z, timers.Restart, withTx)
	return features{combat, loot, corpses, death, timers, drain}
}
