-- Items, recipes and containers.

---A copy of one slot of a bag or a container.
---@class Stack
---@field item string
---@field name string What players call it, such as "Fine Iron Sword".
---@field count integer
---@field worn boolean
---@field bound boolean
---@field instance string? The instance's id. Only an instance has this field and those below.
---@field description string?
---@field maker string?
---@field quality string?
---@field factor number?
---@field rolls table<string, number>?
---@field durability integer?
---@field max_durability integer?
---@field data Data

---What a script sets on an instance. A field that is left out stays as it is, and "" clears a text.
---@class InstanceFields
---@field name string? It is shown in place of the quality and the kind's name.
---@field description string?
---@field maker string?
---@field quality string? A word such as "Fine".
---@field factor number? Multiplies what it adds to stats, what it heals and what shops pay for it.
---@field rolls table<string, number>? Replaces its rolled bonuses. The fixed bonuses of its kind stay.
---@field durability integer? At most the durability of its kind.
---@field bound boolean?
---@field data Data Up to 512 bytes for scripts. They are never sent to a client.

---@class DropOptions
---@field owner Id? The character for whom the loot is reserved at first.
---@field instance InstanceFields? Makes it an instance. The count must be 1.

---@class CraftEvent: CharacterEvent
---@field recipe string
---@field count integer How many times the recipe was crafted.
---@field instances string[] The ids of the products that are instances. They are in the bag.

---@class BreakEvent: CharacterEvent
---@field item string
---@field instance string

---@overload fun(event: "craft", recipe: string, handler: fun(event: CraftEvent): false?)
---@overload fun(event: "break", item: string, handler: fun(event: BreakEvent))
---@param event string
---@param handler fun(event: table): any
function game.on(event, handler) end

---Makes items or "gold" in a bag, and writes that to the ledger.
---@param id Id
---@param item string
---@param count integer? 1 by default.
---@return boolean
---@return string? refusal Such as "bag_full".
function game.give(id, item, count) end

---Destroys items or "gold" that are not worn: all of them, or none. It takes instances last.
---@param id Id
---@param item string
---@param count integer? 1 by default.
---@return boolean
---@return string? refusal Such as "not_enough".
function game.take(id, item, count) end

---Counts an item or "gold" in a bag.
---@param id Id
---@param item string
---@return integer count How many there are that are not worn.
---@return boolean worn Whether one is worn.
function game.count(id, item) end

---Lists the slots of a character's bag, or of another container.
---@param id Id
---@param container string?
---@return Stack[]
---@return integer gold
function game.items(id, container) end

---Makes loot on a cell, and writes that to the ledger.
---@param item string
---@param count integer
---@param x integer
---@param y integer
---@param options DropOptions?
---@return boolean
---@return string? refusal "blocked" in a wall, or "full".
function game.drop(item, count, x, y, options) end

---Makes an instance of any item in a bag. It has the rolls of its kind, unless the fields have others.
---@param id Id
---@param item string
---@param fields InstanceFields?
---@return string? instance
---@return string? refusal Such as "bag_full".
function game.make(id, item, fields) end

---Returns a copy of an instance, if it is in the character's bag.
---@param id Id
---@param instance string?
---@return Stack?
function game.instance(id, instance) end

---Changes an instance in a character's bag.
---@param id Id
---@param instance string
---@param fields InstanceFields
---@return boolean
---@return string? refusal "not_enough" if it is not there.
function game.set_instance(id, instance, fields) end

---Destroys an instance in a character's bag, worn or not.
---@param id Id
---@param instance string
---@return boolean
---@return string? refusal "not_enough" if it is not there.
function game.take_instance(id, instance) end

---Takes durability from the item of a kind that a character wears, or else from the first that is
---not broken.
---@param id Id
---@param item string
---@param points integer? 1 by default.
---@return boolean
---@return string? refusal "missing_item" or "broken".
function game.wear(id, item, points) end

---Restores the durability of an instance in a character's bag, or with nil of every instance there.
---@param id Id
---@param instance string?
---@return integer? points How many points were restored.
---@return string? refusal
function game.repair(id, instance) end

---Opens one of a character's containers, until it walks away or the host goes.
---@param id Id
---@param container string
---@param host Id? Such as the NPC that it talks with.
---@return boolean
---@return string? refusal
function game.open_container(id, container, host) end

---Teaches a character a recipe, which is saved.
---@param id Id
---@param recipe string
---@return boolean
function game.teach_recipe(id, recipe) end

---Undoes game.teach_recipe. A recipe without must_learn stays known.
---@param id Id
---@param recipe string
---@return boolean
function game.forget_recipe(id, recipe) end

---@param id Id
---@param recipe string
---@return boolean
function game.knows_recipe(id, recipe) end
