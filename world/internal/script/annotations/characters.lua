-- Stats, classes, factions and pets.

---@class Modifiers
---@field plus table<string, number>? Added to each stat.
---@field times table<string, number>? Multiplies each stat, after all that is added.

---@class CreditEvent: CharacterEvent
---@field kind string The mob's kind.
---@field share number The part of the damage that the character or its party has dealt, from 0 to 1.

---@class ClassEvent: CharacterEvent
---@field class string

---@class LevelEvent: CharacterEvent
---@field level integer

---@overload fun(event: "credit", mob: string, handler: fun(event: CreditEvent))
---@overload fun(event: "class", class: string, handler: fun(event: ClassEvent))
---@overload fun(event: "level", handler: fun(event: LevelEvent))
---@param event string
---@param handler fun(event: table): any
function game.on(event, handler) end

---Returns a stat of a character or a mob, with all that modifies it.
---@param id Id
---@param stat string
---@return number?
function game.stat(id, stat) end

---Sets a named group of modifiers, such as "blessing", on a character or a mob. Nil removes the group.
---The modifiers of a character or a pet are saved.
---@param id Id
---@param source string The group's name.
---@param modifiers Modifiers?
---@return boolean
---@return string? refusal "full" for a 33rd group.
function game.modify(id, source, modifiers) end

---Gives a character a class in place of its class for the same choice. The class's kit is not given.
---@param id Id
---@param class string
---@return boolean
function game.set_class(id, class) end

---Sets the faction of a character or a mob. Nil restores its usual one. A character's faction is saved.
---@param id Id
---@param faction string?
---@return boolean
function game.set_faction(id, faction) end

---Sets the look of any entity. Nil restores its usual one. The look of a character or a pet is saved.
---@param id Id
---@param look string?
---@return boolean
function game.set_look(id, look) end

---Attaches up to 256 bytes of data to any entity. Clients that see the entity get it as JSON. The data of a
---character or a pet is saved.
---@param id Id
---@param data Data
---@return boolean
function game.show(id, data) end

---Replaces a mob with a pet of the same kind. game.remove takes a pet away for good.
---@param character Id
---@param mob Id
---@param name string?
---@return Id? pet
---@return string? refusal Such as "too_many_pets".
function game.tame(character, mob, name) end

---Lists the pets that are with a character now.
---@param character Id
---@return Id[]
function game.pets(character) end

---Adds to an entity's threat on a mob, and returns the total. A point of damage adds 1.
---@param mob Id
---@param id Id
---@param amount integer? It may be negative. A positive one starts a fight.
---@return integer?
---@return string? refusal
function game.threat(mob, id, amount) end
