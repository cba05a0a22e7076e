package loader

import (
	"time"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/webpage"
	"github.com/tickhold/tickhold/world/tomlfile"
)

const manifestFile = "world.toml"

// manifest is the schema of world.toml.
type manifest struct {
	Name       string              `toml:"name"`
	Maps       []string            `toml:"maps" text:"path"`
	Mobs       []string            `toml:"mobs" text:"path"`
	Items      []string            `toml:"items" text:"path"`
	NPCs       []string            `toml:"npcs" text:"path"`
	Quests     []string            `toml:"quests" text:"path"`
	Skills     []string            `toml:"skills" text:"path"`
	Stats      []string            `toml:"stats" text:"path"`
	Classes    []string            `toml:"classes" text:"path"`
	Factions   []string            `toml:"factions" text:"path"`
	Objects    []string            `toml:"objects" text:"path"`
	Recipes    []string            `toml:"recipes" text:"path"`
	Containers []string            `toml:"containers" text:"path"`
	Scripts    []string            `toml:"scripts" text:"path"`
	Economy    content.Economy     `toml:"economy"`
	Mail       content.Mail        `toml:"mail"`
	Market     content.Market      `toml:"market"`
	Start      content.Location    `toml:"start,required"`
	Graveyards []content.Location  `toml:"graveyards"`
	Entrances  []content.Location  `toml:"entrances"`
	Player     content.Player      `toml:"player"`
	Death      content.Death       `toml:"death"`
	Map        map[string]mapRules `toml:"map"`
	Removed    removals            `toml:"removed"`
	Page       webpage.Config      `toml:"page"`
	Tiled      rules               `toml:"tiled"`

	Schedule    map[string]content.Schedule    `toml:"schedule"`
	Leaderboard map[string]content.Leaderboard `toml:"leaderboard"`

	document *tomlfile.Document // nil if the file could not be parsed
}

// rules says how a world's maps mark things.
type rules struct {
	Project string `toml:"project" text:"path"`
	Maps    struct {
		NameProperty string `toml:"name_property"`
		SkipProperty string `toml:"skip_property"`
		Images       bool   `toml:"images"`
	} `toml:"maps"`
	Collision collisionRules `toml:"collision"`
	Warp      warpRules      `toml:"warp"`
	Door      doorRules      `toml:"door"`
	Spawn     spawnRules     `toml:"spawn"`
	Graveyard struct {
		Class string `toml:"class"`
	} `toml:"graveyard"`
	NPC struct {
		Class string `toml:"class"`
		Kind  string `toml:"kind"`
	} `toml:"npc"`
	Object struct {
		Class string `toml:"class"`
		Kind  string `toml:"kind"`
	} `toml:"object"`
	Region struct {
		Class string `toml:"class"`
	} `toml:"region"`
}

type collisionRules struct {
	Layers       []string `toml:"layers"`
	FreeTiles    []int    `toml:"free_tiles" range:"0,268435455"`
	TileShapes   bool     `toml:"tile_shapes"`
	TileProperty string   `toml:"tile_property"`
	LargeTiles   bool     `toml:"large_tiles"`
	ShapeLayers  []string `toml:"shape_layers"`
	ShapeCover   float64  `toml:"shape_cover" range:"0,0.99"`
	EmptyCells   bool     `toml:"empty_cells"`
	Objects      string   `toml:"objects"`
	ObjectLayers []string `toml:"object_layers"`
}

type warpRules struct {
	Class   string `toml:"class"`
	Map     string `toml:"map"`
	X       string `toml:"x"`
	Y       string `toml:"y"`
	Units   string `toml:"units" oneof:"tiles,pixels"`
	Pattern string `toml:"pattern" text:"verbatim"`
}

type spawnRules struct {
	Class string `toml:"class"`
	Mob   string `toml:"mob"`
	Count string `toml:"count"`
}

func defaultManifest() manifest {
	m := manifest{
		Name:       "Unnamed world",
		Maps:       []string{"maps/*.tmx", "maps/*.tmj", "maps/*.json", "*.tmx", "*.tmj", "*.json"},
		Mobs:       []string{"mobs.toml", "mobs/*.toml"},
		Items:      []string{"items.toml", "items/*.toml"},
		NPCs:       []string{"npcs.toml", "npcs/*.toml"},
		Quests:     []string{"quests.toml", "quests/*.toml"},
		Skills:     []string{"skills.toml", "skills/*.toml"},
		Stats:      []string{"stats.toml", "stats/*.toml"},
		Classes:    []string{"classes.toml", "classes/*.toml"},
		Factions:   []string{"factions.toml", "factions/*.toml"},
		Objects:    []string{"objects.toml", "objects/*.toml"},
		Recipes:    []string{"recipes.toml", "recipes/*.toml"},
		Containers: []string{"containers.toml", "containers/*.toml"},
		Scripts:    []string{"*.lua", "scripts/*.lua"},
		Economy:    defaultEconomy,
		Mail:       defaultMail,
		Market:     defaultMarket,
		Player:     defaultPlayer,
		Death:      defaultDeath,
		Tiled: rules{
			Collision: collisionRules{Layers: []string{"collision*"}, ShapeCover: 0.5},
			Warp:      warpRules{Class: "warp", Map: "dest_map", X: "dest_x", Y: "dest_y", Units: "tiles"},
			Door:      doorRules{Map: "dest_map"},
			Spawn:     spawnRules{Class: "spawn", Mob: "mob", Count: "count"},
		},
	}
	m.Tiled.Maps.SkipProperty, m.Tiled.Maps.Images = "ignore", true
	m.Tiled.Graveyard.Class = "graveyard"
	m.Tiled.NPC.Class, m.Tiled.NPC.Kind = "npc", "npc"
	m.Tiled.Object.Class, m.Tiled.Object.Kind = "object", "object"
	m.Tiled.Region.Class = "region"
	return m
}

var defaultDeath = content.Death{
	Style:         "ghost",
	ReleaseAfter:  6 * time.Minute,
	GhostSpeed:    9,
	Radius:        3,
	HealerPenalty: 0.1,
	RepeatWindow:  5 * time.Minute,
	RestartHere:   10 * time.Second,
	RestartInTown: 7 * time.Second,
}

// at returns the line of a key.
func (m *manifest) at(path ...string) source {
	return source{manifestFile, m.document.Line(path)}
}

var defaultEconomy = content.Economy{BagSlots: 24, LootReserved: 30 * time.Second, LootExpires: 2 * time.Minute}

// removals is the table [removed] of world.toml. It lists what is gone and has not been renamed.
type removals struct {
	Items  []string `toml:"items"`
	Maps   []string `toml:"maps"`
	Mobs   []string `toml:"mobs"`
	Quests []string `toml:"quests"`
	Skills []string `toml:"skills"`

	Stats      []string `toml:"stats"`
	Classes    []string `toml:"classes"`
	Factions   []string `toml:"factions"`
	Recipes    []string `toml:"recipes"`
	Containers []string `toml:"containers"`
}

var defaultPlayer = content.Player{
	Stats: content.Stats{
		Health: 100, MinDamage: 6, MaxDamage: 10, Cooldown: 800 * time.Millisecond,
		Regen: 3, Reach: 1.5, Speed: 6,
	},
	HealthPerLevel:  10,
	DamagePerLevel:  1,
	Mana:            100,
	ManaPerLevel:    5,
	ManaRegen:       3,
	LevelExperience: 100,
	MaxLevel:        60,
	Sight:           16,
	Protection:      3 * time.Second,
	Pets:            1,
}
