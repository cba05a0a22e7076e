package content

import (
	"time"
)

// Stats is how a character or a mob moves and fights.
type Stats struct {
	Health    int           `toml:"health" range:"1,1000000000"`
	MinDamage int           `toml:"min_damage" range:"0,1000000"`
	MaxDamage int           `toml:"max_damage" range:"0,1000000"`
	Cooldown  time.Duration `toml:"cooldown" range:"0s,1h"`
	// Regen is the health that comes back every two seconds.
	Regen int `toml:"regen" range:"0,1000000"`
	// Reach is in cells, and Speed in cells a second.
	Reach float64 `toml:"reach" range:"1.5,32"`
	Speed float64 `toml:"speed" range:"0,32"`
}

// Player is the rules for characters. Its Stats are those of level 1.
type Player struct {
	Stats
	HealthPerLevel int `toml:"health_per_level" range:"0,1000000"`
	DamagePerLevel int `toml:"damage_per_level" range:"0,1000000"`
	Mana           int `toml:"mana" range:"0,1000000"`
	ManaPerLevel   int `toml:"mana_per_level" range:"0,1000"`
	// ManaRegen is what comes back in a second.
	ManaRegen float64 `toml:"mana_regen" range:"0.01,1000"`
	// LevelExperience is what level 1 takes to finish. Level n takes n times that.
	LevelExperience int `toml:"level_experience" range:"1,1000000000"`
	MaxLevel        int `toml:"max_level" range:"1,1000"`
	// Sight is how many cells a character sees along each axis.
	Sight float64 `toml:"sight" range:"2,128"`
	// PvP is for the maps that do not say.
	PvP bool `toml:"pvp"`
	// Protection is how long nobody can attack one who has arrived or revived, unless it acts.
	Protection time.Duration `toml:"protection" range:"0s,1m"`
	// Faction is that of a character whose classes give it none.
	Faction string `toml:"faction"`
	// Pets is how many a character can have.
	Pets int `toml:"pets" range:"0,8"`
}

// ExperienceFor returns the experience at which a level begins.
func (p *Player) ExperienceFor(level int) int64 {
	return int64(p.LevelExperience) * int64(level*(level-1)/2)
}

// Mob is a kind of mob.
type Mob struct {
	Stats
	Formerly
	// Kind is the [Key] of its table.
	Kind string
	Name string `toml:"name"`
	// Look is passed on to clients.
	Look       string `toml:"look"`
	Level      int    `toml:"level" range:"1,1000"`
	Experience int    `toml:"experience" range:"0,1000000000"`
	// Notice is how near, in cells, a character must come to be attacked. With 0
	// the mob only strikes back.
	Notice float64 `toml:"notice" range:"0,32"`
	// Leash is how many cells from home it follows a target.
	Leash float64 `toml:"leash" range:"1,64"`
	// Wander is how many cells from home it strolls.
	Wander  int           `toml:"wander" range:"0,32"`
	Respawn time.Duration `toml:"respawn" range:"0s,720h"`
	Loot    []Drop        `toml:"loot"`
	Faction string        `toml:"faction"`
	// Bases has those of the stats that have no key of their own. The rest are at their bases.
	Bases map[string]float64 `toml:"stats" range:"-1000000000,1000000000"`
}

// SetDefaults gives m the stats of a mob that has no definition.
func (m *Mob) SetDefaults() {
	*m = Mob{
		Stats: Stats{
			Health: 30, MinDamage: 3, MaxDamage: 6, Cooldown: 1500 * time.Millisecond, Reach: 1.5, Speed: 4,
		},
		Level:      1,
		Experience: 10,
		Leash:      14,
		Wander:     4,
		Respawn:    20 * time.Second,
		Loot:       []Drop{{Item: Gold, Chance: 0.5, Count: 1, Max: 5}},
	}
}
