---@meta
-- The API of Tickhold's bot scripts, for the Lua Language Server. "worldbot annotations" prints this file.
--
-- A script runs from its top to its end, and then again. Each bot has its own globals, which last from one round to
-- the next. Positions are cells as Tiled counts them, and times are seconds.
--
-- An action waits until it is done. One that fails returns nil and a Reason, and adds 1 to a count such as
-- "buy failed". Time in which the bot is dead or has no link does not count towards a timeout.

---A refusal of the server in lower case, such as "not_enough" or "no_path", or one of these.
---@alias Reason string|"timeout"|"link_lost"|"not_in_sight"|"no_such_choice"|"called_off"

---The nearest with a name (in any case), a type such as "mob", a kind of object or an item of loot; or one entity,
---or its id. An id holds only until the bot changes its map or shard.
---@alias Target string|Seen|integer

---A copy of something in sight, as it was when it was made.
---@class Seen
---@field id integer
---@field type "player"|"bot"|"mob"|"npc"|"object"|"loot"|"corpse"
---@field name string
---@field x integer
---@field y integer
---@field distance number In cells.
---@field alive boolean
---@field health integer
---@field max_health integer
---@field level integer
---@field item string? Of loot.
---@field count integer? Of loot.
---@field kind string? Of an object.
---@field state string? That in which this bot finds an object.
---@field action string? What using an object is called, if it has a use in that state.
---@field owner integer? The id of the character whose pet it is.

---A kind of item, "gold", or a slot that bot.items has listed. Of an instance, that means this very one.
---@alias Item string|Slot

---A copy of one slot of a bag or a container.
---@class Slot
---@field item string
---@field name string What players call it, such as "Fine Iron Sword".
---@field count integer
---@field worn boolean
---@field slot string? Where it can be worn.
---@field instance string? Its id, if it is an instance. Only then has it the fields below.
---@field quality string?
---@field factor number? What its quality multiplies its worth by.
---@field maker string?
---@field plus table<string, number>? What it adds to stats while it is worn.
---@field durability integer?
---@field max_durability integer?
---@field bound boolean?

---@class Sheet
---@field stats table<string, number> Those that the world shows.
---@field classes table<string, true>
---@field offers string[] The classes of each choice that it has yet to make.

---@class KnownRecipe
---@field name string
---@field takes table<string, integer>
---@field makes table<string, integer>
---@field station string?
---@field tool string?

---@class Me
---@field id integer
---@field name string
---@field number integer 1 for the first bot of the run or the first resident, and so on.
---@field map string
---@field shard integer
---@field x integer
---@field y integer
---@field fighting boolean
---@field health integer
---@field max_health integer
---@field mana integer
---@field level integer
---@field experience integer

---@class Dialogue
---@field says string
---@field choices string[]
---@field sells table<string, integer> The price of each item that the bot can buy.
---@field buys table<string, integer> The price of each item that it can sell.

---@class QuestUnderWay
---@field text string
---@field have integer
---@field need integer

bot = {}

---Walks to a cell, through warps and over edges if need be. It opens no door, and at one fails with "no_path".
---@param x integer
---@param y integer
---@param map string? This map, unless given.
---@param timeout number? 120 unless given.
---@return true?, Reason?
function bot.walk(x, y, map, timeout) end

---Walks until it is on a map.
---@param map string
---@param timeout number? 120 unless given.
---@return true?, Reason?
function bot.travel(map, timeout) end

---Walks to a random cell nearby.
---@param radius integer? 12 unless given.
---@return true?, Reason?
function bot.roam(radius) end

---Walks until it is within two cells of something.
---@param target Target
---@param timeout number? 60 unless given.
---@return true?, Reason?
function bot.approach(target, timeout) end

---Moves to a shard of this map.
---@param number integer? Any other, unless given.
---@return true?, Reason?
function bot.change_shard(number) end

---Walks up to an NPC in sight, and talks to it.
---@param npc Target
---@return Dialogue?, Reason?
function bot.talk(npc) end

---Answers the NPC, and returns its next page. That is empty if the conversation is over.
---@param choice string|integer A choice's text or a part of that, in any case, or its number from 1.
---@return Dialogue?, Reason?
function bot.choose(choice) end

---Buys from the NPC that it last talked to.
---@param item string
---@param count integer? 1 unless given.
---@return true?, Reason?
function bot.buy(item, count) end

---Sells to the NPC that it last talked to.
---@param item Item
---@param count integer? 1 unless given.
---@return true?, Reason?
function bot.sell(item, count) end

---@param item Item
---@return true?, Reason?
function bot.use(item) end

---@param item Item
---@return true?, Reason?
function bot.equip(item) end

---@param item Item
---@return true?, Reason?
function bot.unequip(item) end

---@param item Item
---@param count integer? 1 unless given.
---@return true?, Reason?
function bot.drop(item, count) end

---Is rid of items for good, even if they are bound.
---@param item Item
---@param count integer? 1 unless given.
---@return true?, Reason?
function bot.destroy(item, count) end

---Walks up to an object, uses it, and waits until that is done. Given a name, it waits for one that has a use, prefers
---one that nobody else is using, and goes to the next if another was quicker.
---@param object Target
---@param action string? Only an object whose use is now called this, such as "Harvest".
---@param timeout number? 60 unless given.
---@return true?, Reason?
function bot.interact(object, action, timeout) end

---Walks up to a recipe's station, which must be in sight, crafts, and returns the instances that it has made.
---@param recipe string
---@param count integer? How many times over. 1 unless given.
---@return Slot[]?, Reason?
function bot.craft(recipe, count) end

---Moves items from the bag to a container, which bot.interact or bot.talk has opened.
---@param container string
---@param item Item
---@param count integer? 1 unless given.
---@return true?, Reason?
function bot.deposit(container, item, count) end

---Moves items from a container to the bag.
---@param container string
---@param item Item
---@param count integer? 1 unless given.
---@return true?, Reason?
function bot.withdraw(container, item, count) end

---Takes one of the classes that bot.sheet offers.
---@param class string
---@return true?, Reason?
function bot.choose_class(class) end

---Walks to a heap of loot that the bot may have, and picks it up.
---@param target Target? The nearest, unless given.
---@return {item: string, count: integer}?, Reason?
function bot.pick_up(target) end

---Trades with a character in sight, who must agree, as another bot does by calling this too. It accepts whatever
---the other offers, and returns that.
---@param partner Target? Whoever asks, unless given.
---@param give table<string, integer>? Such as { gold = 5 }.
---@param timeout number? 60 unless given.
---@return table<string, integer>?, Reason?
function bot.trade(partner, give, timeout) end

---Chases and strikes until the target is dead, whoever kills it. Given a name, it waits for one to come into sight.
---@param target Target? The nearest mob, unless given.
---@param timeout number? 60 unless given.
---@return true?, Reason?
function bot.attack(target, timeout) end

---Gets in range, waits for the cooldown and the mana, casts once, and waits out the cast time.
---@param skill string
---@param target Target? Unless given, the selected entity, or for a friendly skill the bot itself.
---@param timeout number? 60 unless given.
---@return true?, Reason?
function bot.cast(skill, target, timeout) end

---Casts a projectile towards a cell, from where it stands.
---@param skill string
---@param x integer
---@param y integer
---@param timeout number? 60 unless given.
---@return true?, Reason?
function bot.cast_at(skill, x, y, timeout) end

---Tells its pets what to do.
---@param order "follow"|"stay"|"attack"|"dismiss"
---@param target Target? Whom to attack, or else one pet. Unless given, all obey, but only the nearest is dismissed.
---@return true?, Reason?
function bot.order(order, target) end

---Speaks to those in sight, or with a "/" first, gives a command.
---@param text string
---@return true?, Reason?
function bot.say(text) end

---Waits for a line of chat from another, a notice or an announcement. The latest 16 are kept until they are taken.
---@param text string? A part of the line, in any case. Any line, unless given.
---@param timeout number? 10 unless given.
---@return {text: string, from: string?}?, Reason?
function bot.hear(text, timeout) end

---Sends a message to the world's game.on("message", name, ...), and waits until that has accepted it.
---@param name string
---@param data any Anything but a function.
---@return true?, Reason?
function bot.send(name, data) end

---Waits for a message of the world's game.send, and returns its data, or true if it has none. The latest 32 are
---kept until they are taken.
---@param name string
---@param timeout number? 10 unless given.
---@return any, Reason?
function bot.receive(name, timeout) end

---Sends a message, and receives the reply. It ignores any that came before.
---@param name string
---@param data any
---@param reply string? The name of the reply. The same name, unless given.
---@param timeout number? 10 unless given.
---@return any, Reason?
function bot.ask(name, data, reply, timeout) end

---Waits for a time, or for a random one between two.
---@param seconds number
---@param most number?
function bot.sleep(seconds, most) end

---Calls a function four times a second until it returns neither nil nor false, and returns that.
---@param condition fun(): any
---@param timeout number? 10 unless given.
---@return any, Reason?
function bot.wait_until(condition, timeout) end

---Hands the bot over to a built-in scenario for a time.
---@param scenario "play"|"quest"|"social"|"market"|"warp"|"crowd"|"pileup"|"idle"
---@param seconds number
function bot.play(scenario, seconds) end

---@return Me
function bot.me() end

---Returns how many it has of each item, and of "gold".
---@return table<string, integer>
function bot.bag() end

---Returns how many it has of an item, or of "gold".
---@param item Item
---@return integer
function bot.have(item) end

---Lists the slots of its bag, or of a container. It returns nil for one that is not open.
---@param container string?
---@return Slot[]?
---@return integer? gold
function bot.items(container) end

---Returns the recipes that it knows, by their kinds.
---@return table<string, KnownRecipe>
function bot.recipes() end

---@return Sheet
function bot.sheet() end

---Lists its pets, the nearest first.
---@return Seen[]
function bot.pets() end

---Returns the quests that are under way, by their kinds.
---@return table<string, QuestUnderWay>
function bot.quests() end

---Returns the nearest other thing in sight. A name or a type leaves out the dead.
---@param target Target?
---@return Seen?
function bot.nearest(target) end

---Lists up to 100 of them, the nearest first.
---@param target Target?
---@return Seen[]
function bot.nearby(target) end

---Calls a function, and returns what that returns. Unless that is a failure (false, or nil and a reason), the time
---that it took is reported under a name.
---@param name string
---@param steps fun(): ...
---@return any ...
function bot.time(name, steps) end

---Returns the seconds since the bot first ran its script.
---@return number
function bot.now() end

---Adds to a count in the report.
---@param name string
---@param amount integer? 1 unless given.
function bot.count(name, amount) end

---Reports whether an expectation holds. One that does not fails the run, but the script goes on. It takes an action's
---results as they are: bot.check("bought bread", bot.buy("bread")).
---@param name string
---@param holds any
---@param detail any Shown if it does not hold.
---@return boolean
function bot.check(name, holds, detail) end
