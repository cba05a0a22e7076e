package content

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
	Scripts    []string            `toml:"scripts" text:"path"`
	Economy    Economy             `toml:"economy"`
	Start      location            `toml:"start,required"`
	Graveyards []location          `toml:"graveyards"`
	Entrances  []location          `toml:"entrances"`
	Player     Player              `toml:"player"`
	Death      Death               `toml:"death"`
	Map        map[string]mapRules `toml:"map"`
	Removed    removals            `toml:"removed"`
	Tiled      rules               `toml:"tiled"`
}

// location is a place as a file names it, with the coordinates that Tiled shows.
type location struct {
	Map string `toml:"map,required"`
	X   int    `toml:"x,required" range:"-2000000,2000000"`
	Y   int    `toml:"y,required" range:"-2000000,2000000"`
}

// rules says how a world's maps mark things.
type rules struct {
	Project string `toml:"project" text:"path"`
	Maps    struct {
		NameProperty string `toml:"name_property"`
		SkipProperty string `toml:"skip_property"`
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
		Name:    "Unnamed world",
		Maps:    []string{"maps/*.tmx", "maps/*.tmj", "maps/*.json", "*.tmx", "*.tmj", "*.json"},
		Mobs:    []string{"mobs.toml", "mobs/*.toml"},
		Items:   []string{"items.toml", "items/*.toml"},
		NPCs:    []string{"npcs.toml", "npcs/*.toml"},
		Quests:  []string{"quests.toml", "quests/*.toml"},
		Skills:  []string{"skills.toml", "skills/*.toml"},
		Scripts: []string{"*.lua", "scripts/*.lua"},
		Economy: defaultEconomy,
		Player:  defaultPlayer,
		Death:   defaultDeath,
		Tiled: rules{
			Collision: collisionRules{Layers: []string{"collision*"}, ShapeCover: 0.5},
			Warp:      warpRules{Class: "warp", Map: "dest_map", X: "dest_x", Y: "dest_y", Units: "tiles"},
			Door:      doorRules{Map: "dest_map"},
			Spawn:     spawnRules{Class: "spawn", Mob: "mob", Count: "count"},
		},
	}
	m.Tiled.Maps.SkipProperty = "ignore"
	m.Tiled.Graveyard.Class = "graveyard"
	m.Tiled.NPC.Class, m.Tiled.NPC.Kind = "npc", "npc"
	m.Tiled.Region.Class = "region"
	return m
}
