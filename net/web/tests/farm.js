// A small world that has something for every panel.
import { field } from "./realm.js";

const object = (kind, x, y) => ["object", x, y, { object: kind }];
const fence = [0, 1, 2, 3, 5, 6, 7, 8].map((y) => object("fence", 14, y));

export const farm = {
  "world.toml": `
    start = { map = "farm", x = 4, y = 4 }
    [player]
    faction = "folk"
    [economy]
    kit = [{ item = "gold", count = 50 }, { item = "knife" }, { item = "apple", count = 3 }, { item = "pick" }]`,
  "stats.toml": 'strength = { name = "Strength", base = 10, shown = true }',
  "factions.toml": 'folk = { enemies = ["wild"] }\nwild = {}',
  "items.toml": `
    knife = { name = "Knife", slot = "hand", damage = 2 }
    bow = { name = "Bow", slot = "hand", damage = 1, reach = 6 }
    apple = { name = "Apple", stack = 20, heals = 5, cooldown = "50s" }
    pick = { name = "Pick", durability = 9 }
    ore = { name = "Ore", stack = 50 }
    key = { name = "Key" }
    wheat = { name = "Wheat", stack = 50 }
    sword = { name = "Sword", description = "It has an edge.", slot = "hand", damage = 4, durability = 30 }
    crown = { name = "Crown", slot = "head", binds = "pickup", requires = { level = 9 } }`,
  "skills.toml": `
    tame = { name = "Tame", range = 9, cast_time = "500ms" }
    pray = { name = "Pray", affects = "friends", range = 0, cast_time = "30s", heals = 1 }
    hurl = { name = "Hurl", range = 9, cooldown = "100ms", min_damage = 7, max_damage = 7, projectile = { speed = 8, look = "axe" } }
    blink = { name = "Blink", affects = "friends", range = 0, heals = 1, taught = true }`,
  "mobs.toml": `
    wolf = { name = "Wolf", faction = "wild", health = 500, min_damage = 1, max_damage = 1, wander = 0 }
    dummy = { name = "Dummy", faction = "wild", health = 5000, min_damage = 0, max_damage = 0, wander = 0, speed = 0 }
    hen = { name = "Hen", faction = "folk", wander = 0 }`,
  "npcs.toml": `
    [smith]
    name = "Smith"
    says = "What will it be?"
    choices = [{ text = "Any news?", page = "news" }]
    sells = [{ item = "knife", price = 3 }, { item = "bow", price = 9 }, { item = "apple", price = 2 }]
    buys = [{ item = "knife", price = 1 }, { item = "apple", price = 1 }, { item = "pick", price = 1 }]
    pages.news = { says = "None.", choices = [{ text = "Goodbye." }] }
    [cat]
    name = "Cat"
    says = "Miaow."
    wander = 3
    pause = "100ms"`,
  "quests.toml": 'hunt = { name = "The Hunt", giver = "smith", steps = [{ kill = "wolf", count = 2 }] }',
  "objects.toml": `
    fence = { name = "Fence", blocks = true }
    anvil = { name = "Anvil", look = "anvil" }
    vault = { name = "Vault", look = "chest" }
    [vein]
    name = "Vein"
    blocks = true
    start = "full"
    states = { full = { look = "rock #b87333" }, empty = { look = "rock", after = "1h", to = "full" } }
    uses = [{ action = "Mine", time = "2s", needs = "pick", gives = [{ item = "ore", count = 5 }], to = "empty" }]
    [plot]
    name = "Plot"
    scope = "character"
    start = "bare"
    states = { bare = { look = "soil" }, ripe = { look = "plant #e8c85a" } }
    uses = [{ action = "Sow", to = "ripe" }, { action = "Harvest", from = "ripe", gives = [{ item = "wheat" }], to = "bare" }]
    [gate]
    name = "Gate"
    start = "locked"
    states = { locked = { blocks = true }, open = {} }
    uses = [{ action = "Unlock", needs = "key", to = "open" }]`,
  "recipes.toml": `
    [sword]
    name = "Sword"
    takes = [{ item = "ore", count = 2 }]
    makes = [{ item = "sword" }]
    time = "500ms"
    station = "anvil"
    qualities = [{ name = "Fine", factor = 1.5 }]`,
  "containers.toml":
    'bank = { name = "Bank", slots = 4, objects = ["vault"] }\npouch = { name = "Pouch", slots = 2, everywhere = true }',
  "farm.lua": `
    game.on("cast", "tame", function(event) game.tame(event.id, event.target, "Fang") end)
    game.on("command", "learn", function(event) game.learn(event.id, "blink") end)
    game.on("command", "stun", function(event) game.stun(event.id, 2) end)
    game.on("command", "knight", function(event) game.show(event.id, { title = "Sir" }) end)`,
  "farm.tmx": field(
    20,
    9,
    ["npc", 6, 4, { npc: "smith" }],
    ["npc", 10, 7, { npc: "cat" }],
    ["graveyard", 1, 1],
    ["spawn", 10, 1, { mob: "wolf" }],
    ["spawn", 4, 0, { mob: "dummy" }],
    ["spawn", 3, 3, { mob: "hen" }],
    object("vein", 1, 7),
    object("anvil", 4, 7),
    object("vault", 7, 7),
    object("plot", 1, 4),
    object("gate", 14, 4),
    ...fence,
  ),
};

export const classes = `
  knight = { name = "Knight", description = "Slow, and hard to kill.", plus = { strength = 4 } }
  scout = { name = "Scout", description = "Quick on foot.", look = "person #3f8a46" }
  elf = { name = "Elf", choice = "race" }`;
