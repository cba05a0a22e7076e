---@meta
-- Tickhold's API, for the Lua Language Server. "worldserver annotations" prints this file.
--
-- Positions are cells as Tiled counts them, and times are seconds. A function that is given
-- the id of something that has gone does nothing, and returns nil or false.
--
-- A handler that has an error, or refuses by returning false, has all its changes undone. After a
-- refusal the client still gets what game.tell and game.send have sent.
--
-- Scripts also have Lua 5.1's base functions, math, string and table. require("lib.dice") runs the
-- world's lib/dice.lua or scripts/lib/dice.lua, and print shows what is in a table.

---Identifies an entity in this shard. A character gets a new id in each shard that it enters.
---@alias Id integer

---Anything but a function. A table is a list with no gaps, or has strings for keys.
---@alias Data nil|boolean|number|string|table

---A copy of an entity, which does not follow later changes.
---@class Entity
---@field id Id
---@field type "player"|"bot"|"mob"|"npc"|"object"|"loot"
---@field kind string? The kind of a mob, an NPC, an object or the item in loot, in lower case.
---@field name string
---@field x integer
---@field y integer
---@field alive boolean
---@field fighting boolean
---@field health integer
---@field max_health integer
---@field level integer
---@field target Id?
---@field look string?
---@field state string? An object's state.
---@field shown Data What game.show has set.
---@field faction string?
---@field owner Id? The character whose pet it is.
---@field stunned true?
---@field rooted true?
---@field immune true? It has just arrived or revived, or is a mob on its way home.
---@field classes table<string, true>? A character's classes, by kind.
---@field character integer? The permanent id of a player or a bot, which is the same in every shard.
---@field experience integer?
---@field mana integer?
---@field party string? The same for all members of a party.

---What an NPC says. A choice with an event raises "choice". One without ends the conversation.
---@class Page
---@field says string
---@field choices {text: string, event: string?}[]?

---@class StartEvent
---@field reloaded boolean The shard was already running: the world was reloaded, or its scripts kept too much memory.

---@class CharacterEvent
---@field id Id

---@class EnterEvent: CharacterEvent
---"resume" is where the character last stood, as at a login. "trip" is from another shard. With "rejoin" it never
---left, and has a new client.
---@field how "resume"|"trip"|"rejoin"

---@class LeaveEvent: CharacterEvent
---@field logout boolean

---@class RegionEvent: CharacterEvent
---@field name string
---@field properties table<string, string>

---@class TimerEvent
---@field name string
---@field data Data

---@class CommandEvent: CharacterEvent
---@field name string What follows the "/", in lower case.
---@field text string The rest of the line.
---@field words string[]

---@class MessageEvent: CharacterEvent
---@field name string
---@field data Data It comes from a client, so check it.

---@class ThinkEvent
---@field id Id
---@field kind string

---@class BlowEvent
---@field attacker Entity
---@field target Entity
---@field damage integer What the usual formula rolled.

---@class DamageEvent
---@field attacker Id?
---@field target Id
---@field kind string? The target's kind, if it is a mob.
---@field damage integer

---@class UseEvent: CharacterEvent
---@field item string
---@field instance string? The instance's id, if the item is an instance.

---@class CastEvent: CharacterEvent
---@field skill string
---@field target Id? The caster, if the skill has no range. Nil for a projectile that is aimed at nobody.

---@class TalkEvent: CharacterEvent
---@field npc Id
---@field kind string
---@field name string? For "choice", the choice's event.

---@class QuestEvent: CharacterEvent
---@field quest string
---@field state "active"|"finished"|"abandoned"
---@field step integer

---@class DeathEvent: CharacterEvent
---@field killer string? The killer's name.

---@class CorpseEvent
---@field character integer
---@field name string
---@field x integer
---@field y integer

---@class ResurrectionEvent: CharacterEvent
---@field way string How it revives, such as "at_corpse" or "by_healer".

game = {}

---Registers a handler for an event. Call it at the top level of a file. Leave the subject
---out to handle the event for every subject.
---@overload fun(event: "start", handler: fun(event: StartEvent))
---@overload fun(event: "enter", handler: fun(event: EnterEvent))
---@overload fun(event: "leave", handler: fun(event: LeaveEvent))
---@overload fun(event: "region", region: string, handler: fun(event: RegionEvent))
---@overload fun(event: "timer", name: string, handler: fun(event: TimerEvent))
---@overload fun(event: "command", name: string, handler: fun(event: CommandEvent): string|false?)
---@overload fun(event: "message", name: string, handler: fun(event: MessageEvent): false?)
---@overload fun(event: "think", mob: string, handler: fun(event: ThinkEvent): number?)
---@overload fun(event: "blow", handler: fun(event: BlowEvent): number?)
---@overload fun(event: "damage", mob: string, handler: fun(event: DamageEvent))
---@overload fun(event: "kill", mob: string, handler: fun(event: DamageEvent))
---@overload fun(event: "use", item: string, handler: fun(event: UseEvent): "keep"|false?)
---@overload fun(event: "cast", skill: string, handler: fun(event: CastEvent))
---@overload fun(event: "talk", npc: string, handler: fun(event: TalkEvent): string|Page|false?)
---@overload fun(event: "choice", name: string, handler: fun(event: TalkEvent): string|Page|false?)
---@overload fun(event: "quest", quest: string, handler: fun(event: QuestEvent))
---@overload fun(event: "before_death", handler: fun(event: DeathEvent): "spare"|"haunt"?)
---@overload fun(event: "corpse_created", handler: fun(event: CorpseEvent): number?)
---@overload fun(event: "before_corpse_removal", handler: fun(event: CorpseEvent): number?)
---@overload fun(event: "before_resurrection", handler: fun(event: ResurrectionEvent): false?)
---@overload fun(event: "after_resurrection", handler: fun(event: ResurrectionEvent))
---@param event string
---@param handler fun(event: table): any
function game.on(event, handler) end

---Raises the event "timer" in this shard, later. The timer outlasts a reload and a drain. If
---"start" sets it again then, the two become one.
---@param seconds number
---@param name string
---@param data Data?
---@return integer timer For game.cancel.
function game.after(seconds, name, data) end

---Cancels one timer by its id, or all of this shard's timers that have a name.
---@param timer integer|string|nil
---@return boolean cancelled False if no such timer was pending.
function game.cancel(timer) end

---@return number seconds Realm time, since 1970.
function game.now() end

---@return string name
---@return integer shard The shard's number among the shards of this map.
function game.map() end

---Returns the middle of a region of this map.
---@param name string
---@return integer? x
---@return integer? y
function game.region(name) end

---Returns a copy of an entity, or nil if it has gone.
---@param id Id
---@return Entity?
function game.entity(id) end

---Lists the living characters and mobs within so many cells of an entity, the nearest first.
---@param id Id
---@param cells number
---@return Id[]
function game.near(id, cells) end

---Lists the players and bots in this shard.
---@return Id[]
function game.characters() end

---Makes a mob that does not respawn.
---@param kind string
---@param x integer
---@param y integer
---@return Id? id Nil in a wall, or if the shard has 1,000 such mobs.
function game.spawn(kind, x, y) end

---Removes an object, a mob or a pet. It drops no loot. A mob from a spawn area respawns.
---@param id Id
---@return boolean
function game.remove(id) end

---Sends a mob or an NPC on its way to a cell.
---@param mob Id
---@param x integer
---@param y integer
---@return boolean
---@return string? refusal
function game.walk(mob, x, y) end

---Makes a mob attack a target, or chase it if it is out of reach. With no target, the mob stops fighting.
---@param mob Id
---@param target Id?
---@return boolean struck
function game.attack(mob, target) end

---Moves a living character to any map, or a mob within this one. A move to another map
---finishes after the handler, and fails if that map is full.
---@param id Id
---@param map string
---@param x integer
---@param y integer
---@return boolean
---@return string? refusal
function game.teleport(id, map, x, y) end

---Damages a character or a mob.
---@param id Id
---@param damage integer
---@param attacker Id? It earns the threat and the credit. It must be allowed to attack the target.
---@return boolean
---@return string? refusal Such as "not_hostile" or "immune".
function game.hurt(id, damage, attacker) end

---Restores health to a character or a mob.
---@param id Id
---@param health integer
---@return boolean
function game.heal(id, health) end

---Gives a character experience.
---@param id Id
---@param experience integer
---@return boolean
function game.reward(id, experience) end

---Returns a copy of one of a character's saved fields.
---@param id Id
---@param field string
---@return any
function game.get(id, field) end

---Saves a field with a character, in the same commit as its bag. Nil removes it.
---@param id Id
---@param field string
---@param value Data
---@return boolean
function game.set(id, field, value) end

---Returns a character's progress on a quest.
---@param id Id
---@param quest string
---@return "active"|"finished"? state
---@return integer? step From 1, while it is active.
function game.quest(id, quest) end

---Begins a quest, ignoring the quest's keys "level" and "after".
---@param id Id
---@param quest string
---@return boolean
function game.begin(id, quest) end

---Ends the current step of a quest, unless that step ends at an NPC.
---@param id Id
---@param quest string
---@return boolean
function game.advance(id, quest) end

---Makes any entity say a line to everyone in sight.
---@param id Id
---@param text string
---@return boolean
function game.say(id, text) end

---Shows a line to one character.
---@param id Id
---@param text string
---@return boolean
function game.tell(id, text) end

---Sends a GameMessage to one character's client.
---@param id Id
---@param name string
---@param data Data?
---@return boolean
function game.send(id, name, data) end
